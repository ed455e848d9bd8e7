"""Low Rank Metric Learning (Li, Liu, Yu, Tang and Lu, ACM Multimedia 2012)."""
