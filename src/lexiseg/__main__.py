from lexiseg.cli import main

main()
