"""What NumPy users run. Each list of jobs has the stock method first, then expert variants."""
