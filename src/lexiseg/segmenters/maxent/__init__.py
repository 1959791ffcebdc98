"""The joint MaxEnt model of segmentation and phonology (Johnson, Pater, Staubs and Dupoux)."""
