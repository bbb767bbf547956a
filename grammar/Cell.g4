grammar Cell;

file : EOF;

SPACE : [ \t]+ -> skip;
