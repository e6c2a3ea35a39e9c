//! Internal to Caroni: the garbage-collected heap.
