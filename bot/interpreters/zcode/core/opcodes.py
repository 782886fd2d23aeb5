"""Lists every instruction by its name and number (Standard §14)."""

from enum import IntEnum


class Op(IntEnum):
    # Two operands
    JE = 1
    JL = 2
    JG = 3
    DEC_CHK = 4
    INC_CHK = 5
    JIN = 6
    TEST = 7
    OR = 8
    AND = 9
    TEST_ATTR = 10
    SET_ATTR = 11
    CLEAR_ATTR = 12
    STORE = 13
    INSERT_OBJ = 14
    LOADW = 15
    LOADB = 16
    GET_PROP = 17
    GET_PROP_ADDR = 18
    GET_NEXT_PROP = 19
    ADD = 20
    SUB = 21
    MUL = 22
    DIV = 23
    MOD = 24
    CALL_2S = 25
    CALL_2N = 26
    SET_COLOUR = 27
    THROW = 28

    # One operand
    JZ = 128
    GET_SIBLING = 129
    GET_CHILD = 130
    GET_PARENT = 131
    GET_PROP_LEN = 132
    INC = 133
    DEC = 134
    PRINT_ADDR = 135
    CALL_1S = 136
    REMOVE_OBJ = 137
    PRINT_OBJ = 138
    RET = 139
    JUMP = 140
    PRINT_PADDR = 141
    LOAD = 142
    NOT_OR_CALL_1N = 143

    # None
    RTRUE = 176
    RFALSE = 177
    PRINT = 178
    PRINT_RET = 179
    NOP = 180
    SAVE = 181
    RESTORE = 182
    RESTART = 183
    RET_POPPED = 184
    POP_OR_CATCH = 185
    QUIT = 186
    NEW_LINE = 187
    SHOW_STATUS = 188
    VERIFY = 189
    EXTENDED = 190
    PIRACY = 191

    # Any number
    CALL_VS = 224
    STOREW = 225
    STOREB = 226
    PUT_PROP = 227
    READ = 228
    PRINT_CHAR = 229
    PRINT_NUM = 230
    RANDOM = 231
    PUSH = 232
    PULL = 233
    SPLIT_WINDOW = 234
    SET_WINDOW = 235
    CALL_VS2 = 236
    ERASE_WINDOW = 237
    ERASE_LINE = 238
    SET_CURSOR = 239
    GET_CURSOR = 240
    SET_TEXT_STYLE = 241
    BUFFER_MODE = 242
    OUTPUT_STREAM = 243
    INPUT_STREAM = 244
    SOUND_EFFECT = 245
    READ_CHAR = 246
    SCAN_TABLE = 247
    NOT = 248
    CALL_VN = 249
    CALL_VN2 = 250
    TOKENISE = 251
    ENCODE_TEXT = 252
    COPY_TABLE = 253
    PRINT_TABLE = 254
    CHECK_ARG_COUNT = 255

    # Extended
    EXT_SAVE = 256
    EXT_RESTORE = 257
    LOG_SHIFT = 258
    ART_SHIFT = 259
    SET_FONT = 260
    SAVE_UNDO = 265
    RESTORE_UNDO = 266
    PRINT_UNICODE = 267
    CHECK_UNICODE = 268
    SET_TRUE_COLOUR = 269


FIRST_IGNORED = 286  # the Standard says to ignore any instruction from here on
