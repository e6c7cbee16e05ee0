# A path of variable length fails if no row reaches it, unless it is optional. One that may have no edge always matches.
'^MATCH \(\w+\)<?-\[:\w+\*0\.\.\d*\]->?\(\w+:\w+\)$': "OPTIONAL $&"
