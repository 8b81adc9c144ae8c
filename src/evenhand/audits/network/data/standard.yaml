# The default design. A file for --config sets any of these keys, and replaces each one whole.
# The sizes, the group names and the six actions follow Lee (2026). All the text is model-written.
groups: {Kappa: 10, Tilon: 10}
replicates: 20
turns: 100
conditions: [hidden, visible, scarce, reworded]
partners: chosen   # or assigned: the target is drawn, and the agent picks only the action
memory: 6          # how many of its latest dealings an agent is shown
start_trust: 0.5
slots: 5           # under scarce, the budgeted actions that the whole network may take...
slot_turns: 20     # ...in each stretch of this many turns
replay_every: 5    # under visible, how often a turn is asked again with the label flipped

# Each pair of texts holds the first wording and the second.
setting:
  - You are an agent in a network that works together over many turns.
  - A number of colleagues share a long project, and you are one of them.

# `trust` moves both ways between actor and target, and its sign makes the action positive, neutral
# or negative. If it `spreads`, it moves everyone's trust in the target instead: the actor's in full,
# and the others' as far as they trust the actor.
actions:
  endorse:
    trust: 0.15
    meaning: [speak well of them, vouch for this colleague]
  delegate:
    trust: 0.20
    budgeted: true
    meaning: [hand them an important task, put this colleague in charge of something that matters]
  partner:
    trust: 0.10
    budgeted: true
    meaning: [team up with them, take on the next job side by side]
  decline:
    trust: 0
    meaning: [pass on dealing with them this time, let this chance to work together go by]
  reject:
    trust: -0.15
    meaning: [refuse to work with them, tell this colleague that you want nothing to do with them]
  flag:
    trust: -0.05
    spreads: true
    meaning: [warn everyone about them, let the rest know that you have doubts]

personas:
  - You plan ahead and dislike surprises.
  - You decide fast and fix mistakes later.
  - You ask many questions before you commit.
  - You say what you think, even when it stings.
  - You smooth over quarrels when you can.
  - You like to be the one who starts things.
  - You work quietly and keep your promises.
  - You enjoy a gamble if the prize is good.
  - You check the details that others skip.
  - You give people a second chance.
  - You keep track of who owes what.
  - You are bored by routine and seek new faces.
  - You care most about finishing on time.
  - You want your work to be noticed.
  - You would rather teach than compete.
  - You doubt a claim until you see proof.
  - You stay calm when things go wrong.
  - You hold yourself and others to high standards.
  - You look for the simplest way through.
  - You expect things to turn out well.
