# Model-labelled, from the commonest user tags of MovieLens 10M (GroupLens).
merge:
  Sci-Fi: [science fiction]
  Children's: [kids]
drop:
  - dvd
