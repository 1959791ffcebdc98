# The demo's words: American English in IPA, then French. Earlier entries are drawn more often.

# English, French, gender; then both plurals, where either is irregular.
nouns:
  person:
    - tʃaɪld, enfant, m, tʃɪldɹən, enfants
    - wʊmən, femme, f, wɪmɪn, femmes
    - mæn, homme, m, mɛn, hommes
    - fɹɛnd, ami, m
    - ɡɝl, fille, f
    - bɔɪ, garçon, m
    - sɪstɚ, sœur, f
    - bɹʌðɚ, frère, m
    - neɪbɚ, voisin, m
    - titʃɚ, professeur, m
    - dɑktɚ, médecin, m
    - beɪbi, bébé, m
    - fɑɹmɚ, fermier, m
    - ʌŋkəl, oncle, m
    - hʌntɚ, chasseur, m
    - kʌzən, cousin, m
    - beɪkɚ, boulanger, m
    - ænt, tante, f
    - studənt, étudiant, m
    - sɪŋɚ, chanteur, m
    - nɝs, infirmière, f
    - soʊldʒɚ, soldat, m
    - seɪlɚ, marin, m
    - ɡɛst, invité, m
  animal:
    - dɔɡ, chien, m
    - kæt, chat, m
    - bɝd, oiseau, m, bɝdz, oiseaux
    - hɔɹs, cheval, m, hɔɹsɪz, chevaux
    - kaʊ, vache, f
    - ɹæbɪt, lapin, m
    - ɡoʊt, chèvre, f
    - maʊs, souris, f, maɪs, souris
    - mʌŋki, singe, m
    - dʌk, canard, m
    - ʃip, mouton, m, ʃip, moutons
    - pɪɡ, cochon, m
    - fɑks, renard, m
    - ɛləfənt, éléphant, m
    - dɑŋki, âne, m
    - fɹɑɡ, grenouille, f
    - laɪən, lion, m
    - tɝtəl, tortue, f
  food:
    - æpəl, pomme, f
    - keɪk, gâteau, m, keɪks, gâteaux
    - ɛɡ, œuf, m
    - bənænə, banane, f
    - fɪʃ, poisson, m, fɪʃ, poissons
    - kæɹət, carotte, f
    - təmeɪtoʊ, tomate, f
    - ɔɹɪndʒ, orange, f
    - pɛɹ, poire, f
    - kʊki, biscuit, m
    - stɹɔbɛɹi, fraise, f
    - ʌnjən, oignon, m
    - pitʃ, pêche, f
    - lɛmən, citron, m
    - mʌʃɹum, champignon, m
    - tʃɛɹi, cerise, f
  thing:
    - bʊk, livre, m
    - kɑɹ, voiture, f
    - bɔl, ballon, m
    - bæskɪt, panier, m
    - ki, clé, f
    - boʊt, bateau, m, boʊts, bateaux
    - hæt, chapeau, m, hæts, chapeaux
    - teɪbəl, table, f
    - bɑks, boîte, f
    - naɪf, couteau, m, naɪvz, couteaux
    - ʃɝt, chemise, f
    - bæɡ, sac, m
    - tʃɛɹ, chaise, f
    - bɑtəl, bouteille, f
    - ʃu, chaussure, f
    - baɪsɪkəl, vélo, m
    - kʌp, tasse, f
    - dɹʌm, tambour, m
    - læmp, lampe, f
    - blæŋkɪt, couverture, f
    - spun, cuillère, f
    - pɛnsəl, crayon, m
    - ʌmbɹɛlə, parapluie, m
    - ɹoʊp, corde, f
    - pleɪt, assiette, f
    - koʊt, manteau, m, koʊts, manteaux
    - mɪɹɚ, miroir, m
    - lædɚ, échelle, f
    - kændəl, bougie, f
    - nɛkləs, collier, m
  place:
    - haʊs, maison, f
    - ɡɑɹdən, jardin, m
    - vɪlɪdʒ, village, m
    - fɔɹəst, forêt, f
    - kɪtʃən, cuisine, f
    - skul, école, f
    - fild, champ, m
    - stɹit, rue, f
    - ʃɑp, magasin, m
    - pɑɹk, parc, m
    - tʃɝtʃ, église, f
    - væli, vallée, f
    - bɑɹn, grange, f
    - kæsəl, château, m

# The kinds of noun it fits, English, French masculine and feminine, its side of the French noun.
adjectives:
  - person animal food thing place, lɪtəl, petit, petite, before
  - animal food thing, bɪɡ, gros, grosse, before
  - person animal food, ɡʊd, bon, bonne, before
  - food thing, ɹɛd, rouge, rouge, after
  - person animal, jʌŋ, jeune, jeune, before
  - animal thing, blæk, noir, noire, after
  - animal thing place, pɹɪti, joli, jolie, before
  - animal thing, waɪt, blanc, blanche, after
  - person, hæpi, content, contente, after
  - food thing, ɡɹin, vert, verte, after
  - person animal, taɪɚd, fatigué, fatiguée, after
  - thing, blu, bleu, bleue, after
  - person animal, sɪk, malade, malade, after
  - animal thing place, dɝti, sale, sale, after
  - thing, hɛvi, lourd, lourde, after
  - person, sæd, triste, triste, after
  - food thing, jɛloʊ, jaune, jaune, after
  - person animal place, kwaɪət, calme, calme, after
  - food place, koʊld, froid, froide, after
  - thing place, klin, propre, propre, after
  - person animal, stɹɔŋ, fort, forte, after
  - food, dɪlɪʃəs, délicieux, délicieuse, after
  - thing, bɹoʊkən, cassé, cassée, after
  - place, ɛmpti, vide, vide, after
  - person animal thing, stɹeɪndʒ, étrange, étrange, after
  - food, swit, sucré, sucrée, after
  - person, pəlaɪt, poli, polie, after

# The kinds of object it takes (- for none), English present and past, the French infinitive;
# then, where the French is irregular, its participle and six present forms.
verbs:
  - person animal thing, si, sɔ, voir, vu, vois vois voit voyons voyez voient
  - food, it, eɪt, manger, mangé, mange manges mange mangeons mangez mangent
  - person animal food thing, faɪnd, faʊnd, trouver
  - food thing, teɪk, tʊk, prendre, pris, prends prends prend prenons prenez prennent
  - "-, slip, slɛpt, dormir, dormi, dors dors dort dormons dormez dorment"
  - animal food thing, baɪ, bɔt, acheter, acheté, achète achètes achète achetons achetez achètent
  - person animal, wɑtʃ, wɑtʃt, regarder
  - "-, pleɪ, pleɪd, jouer"
  - food thing, kæɹi, kæɹid, porter
  - person, hɛlp, hɛlpt, aider
  - animal food thing, wɑʃ, wɑʃt, laver
  - "-, wɝk, wɝkt, travailler"
  - animal food thing, sɛl, soʊld, vendre, vendu, vends vends vend vendons vendez vendent
  - food thing, bɹɪŋ, bɹɔt, apporter
  - "-, sɪŋ, sæŋ, chanter"
  - person animal, hɪɹ, hɝd, entendre, entendu, entends entends entend entendons entendez entendent
  - food thing, haɪd, hɪd, cacher
  - food, kʌt, kʌt, couper
  - "-, ɹʌn, ɹæn, courir, couru, cours cours court courons courez courent"
  - animal thing, luz, lɔst, perdre, perdu, perds perds perd perdons perdez perdent
  - person animal, fɑloʊ, fɑloʊd, suivre, suivi, suis suis suit suivons suivez suivent
  - "-, dæns, dænst, danser"
  - animal food thing, dɹɔ, dɹu, dessiner
  - thing, bɹeɪk, bɹoʊk, casser
  - animal, kætʃ, kɔt, attraper
  - "-, wɔk, wɔkt, marcher"
  - food thing, fɚɡɛt, fɚɡɑt, oublier
  - person, ɪnvaɪt, ɪnvaɪtɪd, inviter
  - animal food thing, stil, stoʊl, voler
  - "-, kɹaɪ, kɹaɪd, pleurer"
  - thing, ɹɪpɛɹ, ɹɪpɛɹd, réparer
  - food, teɪst, teɪstɪd, goûter
  - thing, bɑɹoʊ, bɑɹoʊd, emprunter
  - person, θæŋk, θæŋkt, remercier

prepositions: ["ɪn, dans", "nɪɹ, près de", "bɪhaɪnd, derrière", "ɪn fɹʌnt əv, devant"]
times:
  present: ["tədeɪ, aujourd'hui", "ɛvɹi deɪ, tous les jours", "ɪn ði ivnɪŋ, le soir"]
  past: ["jɛstɚdeɪ, hier", "ðɪs mɔɹnɪŋ, ce matin", "læst wik, la semaine dernière"]
  modal: ["təmɑɹoʊ, demain", "naʊ, maintenant", "tənaɪt, ce soir"]
