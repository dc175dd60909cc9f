"""For an entity and a relation, the likeliest tails and the clues that speak for each."""
