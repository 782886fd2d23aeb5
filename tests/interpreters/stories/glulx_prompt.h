! A prompt for the Glulx test stories, which use no library. Each line is one word, which goes to the story's Obey.

Global main_window;
Array event --> 4;
Array typed -> 40;

[ Main;
  @setiosys 2 0;
  main_window = glk($22); ! the root window, which is still open after a restart
  if (main_window == 0) main_window = glk($23, 0, 0, 0, 3, 1);
  glk($2F, main_window);
  print "Ready.^";
  for (::) {
    print ">";
    @mzero 40 typed;
    glk($D0, main_window, typed, 40, 0);
    glk($C0, event);
    if (event-->0 == 3) Obey(TypedWord());
    else {
      print "event ", event-->0, " value ", event-->2, "^";
      glk($D1, main_window, 0);
    }
  }
];

[ TypedWord start count word;
  start = #dictionary_table + 4;
  count = #dictionary_table-->0;
  @binarysearch typed DICT_WORD_SIZE start DICT_ENTRY_BYTES count 1 1 word;
  return word;
];

! Prints each of its arguments.
[ Show _vararg_count value;
  while (_vararg_count--) {
    @copy sp value;
    print value, " ";
  }
];
