"""How far a bill will get: the chances that it passes the chamber it began in, and that it becomes law."""
