method: up-down
levels_are: log10
start: -1
limits: [-3, 0]
down: 3
steps: [0.4, 0.2, 0.1]
round_to: 0.1
catch: {one_in: 10, level: 0}
stop: 10 reversals or 100 trials
