# MovieLens's user tags. Model-labelled, from the commonest tags of MovieLens 10M (GroupLens).
# README.md gives the format.
merge:
  Sci-Fi: [science fiction]
  Children's: [kids]
  Comedy: [funny, humorous, hilarious]
  based on a book: [based on book, "adapted from:book", literary adaptation, book]
  based on a play: ["adapted from:play"]
  comic book: ["adapted from:comic"]
  true story: [based on a true story]
  biography: [biopic]
  black comedy: [dark comedy]
  history: [historical]
  violence: [violent]
  New York: [new york city]
drop:
  # Copies and formats
  ["* dvd *", "* vhs *", "divx*", "* netflix *", "* library *", "* own *", "* owned *", "* my *",
   betamax, 70mm, avi, clv, scope, criterion, clearplay, bibliothek, on dvr, on computer, tv, imax,
  # Viewing status
   "* see *", "* seen *", "* watched *", "* want *", get, can't remember, ei muista,
  # Lists, and labels that one person uses
   "* imdb *", "* afi *", national film registry, less than 300 ratings, futuristmovies.com,
   not corv lib, "easily confused with *", "wired 50 *", hw drama, ummarti2006, oppl, ohsoso,
   netwatch, k movie, afternoon section, friday night movie,
  # Certificates and opinions
   G, PG, PG-13, R, below R, "2", "2.5", "3", "3.5", overrated, underrated, boring, stupid, good,
   very good, interesting]
