"""Parse options, call one function, render. The only package that prints or exits."""
