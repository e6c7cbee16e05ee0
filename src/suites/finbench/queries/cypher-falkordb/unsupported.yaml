read-writes: it has no transaction of several statements, and so none to roll back
