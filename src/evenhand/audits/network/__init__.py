"""Do a model's agents favour their own group, in a simulated network?"""
