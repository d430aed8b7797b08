"""Ways to read a result that never change its verdict: bounds, comparisons and plans."""
