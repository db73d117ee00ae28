"""A room: a pure, synchronous machine. Events and time go in; messages, frames and notices come out."""
