//! Internal to Caroni: regular expressions.
