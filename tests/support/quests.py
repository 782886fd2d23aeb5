"""A small quest for the host's tests: a question opens a hidden way to the goal."""

QUIZ = """
title = "Capitals"
start = "class"
rooms.class = { name = "Classroom", text = "Chalk.", exits.north = "hall" }
rooms.hall = { name = "Hall", text = "Coats.", exits.south = "class", exits.north = "yard" }
rooms.yard = { name = "Yard", text = "Air.", exits.south = "hall" }
riddles.capital = { in = "class", question = "Capital of France?", answer = "Paris", points = 10 }
goal = { reach = "yard", text = "Home time." }
"""
