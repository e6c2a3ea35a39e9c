//! Internal to Caroni: the scanner and parser.
