"""Is a right answer equally hard to overturn for each group?"""
