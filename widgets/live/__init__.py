"""Games in progress, the desk that they lie on, and what players are shown of them."""
