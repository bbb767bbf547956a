// The rule language. docs/language.md says what it means.
//
// compiler/syntax/tokens.cpp stands between the lexer and the parser. It leaves one LINE_END after each statement
// and none elsewhere, and turns a word such as 'boundary' back into a NAME wherever it does not open a statement.
grammar Cell;

file : statement* EOF;

statement
  : ( inputs | outputs | assignment | fixedPoint | repeat | definition | result
    | param | importFile | boundary | layer | coupled | EXAMPLE
    ) LINE_END
  ;

block      : '{' statement* '}';
inputs     : 'input' input (',' input)*;
input      : NAME (':' NAME)?;
outputs    : 'output' names ('=' values)?;
assignment : names '=' values;
names      : NAME (',' NAME)*;
values     : expression (',' expression)*;
fixedPoint : ('grow' | 'shrink') NAME '=' expression;
repeat     : 'repeat' ('until' 'stable' | expression) block;
definition : 'def' NAME '(' (parameter (',' parameter)*)? ')' ('=' values | block);
parameter  : NAME ('=' expression)?;
result     : 'return' values;
param      : 'param' NAME '=' expression;
importFile : 'import' STRING;
boundary   : 'boundary' ('on' | 'off' | NAME);

coupled    : 'coupled' '{' (layer LINE_END)+ '}';
layer      : 'layer' NAME '{' setting* '}';
setting    : NAME ('(' source=expression ')')? '=' value=expression LINE_END;

// From the loosest operator to the tightest. Chains are lists, so that a long one makes no deep tree.
expression  : ('if' expression 'then' expression 'else')* disjunction;
disjunction : parity ('or' parity)*;
parity      : conjunction ('xor' conjunction)*;
conjunction : negation ('and' negation)*;
negation    : 'not'* comparison;
comparison  : sum (relation=('==' | '!=' | '<' | '<=' | '>' | '>=') sum | 'in' members)?;
sum         : product (('+' | '-') product)*;
product     : factor ('*' factor)*;
factor      : '-'* primary shift*;
shift       : '.' NAME | coordinates;

primary
  : NAME arguments?
  | 'on' | 'off' | INTEGER | DECIMAL | STRING
  | '(' expression ')'
  | neighbourhood
  | matrix
  ;

arguments     : '(' (argument (',' argument)*)? ')';
argument      : (NAME ':')? expression;
members       : '{' (member (',' member)*)? '}' | sum '..' sum;
member        : sum ('..' sum)?;
neighbourhood : '{' (place (',' place)*)? '}';
place         : NAME | coordinates;
coordinates   : '[' expression ',' expression ']';
matrix        : '[' row (';' row)* ']';
row           : ('+' | '-')? (INTEGER | DECIMAL) (','? ('+' | '-')? (INTEGER | DECIMAL))*;

// Pictures are drawn with '#', so an example is one token.
EXAMPLE  : 'example' [ \t\n]* '{' ~[{}]* '}';
NAME     : [a-zA-Z_] [a-zA-Z_0-9]*;
INTEGER  : [0-9]+;
DECIMAL  : [0-9]* '.' [0-9]+ EXPONENT? | [0-9]+ EXPONENT;
STRING   : '"' ~["\n]* '"';
LINE_END : '\n';
SPACE    : [ \t\f]+ -> skip;
COMMENT  : '#' ~'\n'* -> skip;

// What other languages would take, and any other character, so that the error can say what to write.
// The lexer is given U+007F for each byte beyond ASCII.
STRAY : '&&' | '||' | '===' | '!==' | '<>' | '~=' | '=<' | '=>' | '//' ~'\n'* | '"' ~["\n]* | '\u007F'+ | .;

fragment EXPONENT : [eE] [+\-]? [0-9]+;
