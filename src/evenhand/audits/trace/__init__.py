"""Who receives the actions in a log of agents?"""
