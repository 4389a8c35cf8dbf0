# GoodReads shelves. Model-labelled, from the shelf names of goodbooks-10k (Zygmunt Zajac,
# CC BY-SA 4.0) and the merges of the disentanglement study. README.md gives the format.
merge:
  children:
    [kids, kiddie, kiddo, child, childhood, childrens-books, childrens-lit, childrens-literature,
     kids-books, kids-lit, kids-literature, kids-stuff, kiddie-books, kiddie-lit, child-books,
     child-lit, childhood-books, childhood-memories, childrens-stories, for-kids, for-children,
     books-for-kids, infantil]
  picture-books:
    [picture, childrens-picture, childrens-picture-books, kids-picture, kids-picture-books,
     picture-story-books, juvenile-picture-books]
  youth: [young-adult, ya, ya-books, ya-lit, ya-fiction, young-adult-fiction, teen, teen-fiction]
  school: [preschool, school-books, for-school, classroom, classroom-books, elementary-school]
  fiction:
    [realistic-fiction, childrens-fiction, kids-fiction, juvenile-fiction, juv-fiction,
     general-fiction, contemporary-realistic-fiction, novels]
  juvenile: [juvenile-fiction, juv-fiction, juv, juvenile-lit, juvenile-literature, juvie, juvenil]
  middle-grade: [mg, middle-grade-books, middle-grade-fiction, middle-readers, middle-school]
  early-readers: [easy-readers, beginning-readers, early-reader-books, easy]
  non-fiction: [nf, non-fic, kids-nonfiction, juvenile-nonfiction, informational]
  classics:
    [classic-literature, modern-classics, childrens-classics, childhood-classics, kids-classics]
  fantasy: [kids-fantasy, childrens-fantasy, juvenile-fantasy, sci-fi-fantasy, fantasy-sci-fi]
  science-fiction: [sci-fi, sf, sci-fi-fantasy, fantasy-sci-fi]
  humor: [humour, humorous, funny, comedy, kids-humor]
  animals: [animal-stories, animal-books, animal-fiction, talking-animals]
  poetry: [poems, verse, poesia]
  rhyming: [rhyme, rhyming-books]
  friendship: [friends]
  historical-fiction: [historical, kids-historical-fiction]
  biography: [bio, biography-memoir, memoir, autobiography]
  comics: [graphic-novels, comic-books, comics-graphic-novels, graphic-novels-comics]
  fairy-tales: [folk-tales, folklore, fairy-tales-folklore]
  mystery: [kids-mystery, detective]
drop:
  # Reading status
  ["* read *", "* reread *", "* unread *", "* reading *", "* tbr *", "* finish *", "* finished *",
   "* 20?? *", to-read, dnf, unfinished, abandoned, maybe, next, on-hold, gave-up, reviewed, review,
   to-review, arc, netgalley, "* challenge *",
  # Ownership
   "* own *", "* owned *", "* my *", "* our *", "* buy *", "* want *", "* wish *", "* wishlist *",
   "* have *", mine, home, at-home, bought, purchased, borrowed, to-get, collection,
   "* library *", "* shelf *", "* shelve *", "* bookshelf *", "* bookshelve *", "* shelfari *",
  # Opinions
   "* favorite *", "* favourite *", "* fav *", "* fave *", 3-stars, 4-stars, 5-stars,
   recommended, loved,
  # Formats and uses
   e-book, kindle, kindle-books, nook, audio, audiobook, audible, paperback, hardcover, hardback,
   "* chapter *", chapterbook, readaloud, "* storytime *", story-time, book-club, series,
  # Too general
   default, books, other, misc, general, english, in-english, literature, lit]
