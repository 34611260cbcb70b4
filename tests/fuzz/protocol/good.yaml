name: all
paradigm: custom
background: 50%
factors:
  side: {levels: [left, right], weights: [1, 2]}
  hand: {levels: [a, b], order: between observers}
variables: {c: 0.1, n: {one_of: [1, 2, 3], except: 2}}
items:
  p: {kind: plaid, size: 3 deg, edge: 1 deg, frequency: 1 cpd, contrast: c, drift: 2 Hz, ramp: 10 ms}
  n: {kind: noise, aperture: rectangle, size: 2 deg, high: 3 cpd, contrast: 0.1, renewal: 2 frames}
  d: {kind: dots, size: 4 deg, count: 9, speed: 2 deg/s, lifetime: 3 frames}
  l: {kind: line, copies: n, x: copy * 1 deg + 2 deg/s * t, length: 1 deg, luminance: white}
  w: {kind: text, words: "{side}", luminance: 10%}
  b: {kind: tone, frequency: 1 kHz, duration: 20 ms}
epochs:
  one: {duration: "uniform(30 ms, 50 ms)", show: [p, n, d, l]}
  two: {duration: until response, show: w}
  three: {duration: 20 ms, show: [b if wrong], if: practice}
response: {click: {left: {x: -3 deg, radius: 1 deg}, right: anywhere}, from: one, limit: 1 s}
correct: response == side
staircases:
  s: {sets: c, method: up-down, levels_are: ln, start: -2, limits: [-4, -2], down: 2, steps: 0.5}
blocks:
  test: {trials: 6, vary: {staircase: s, per: side}, practice: {trials: 2, until: 50% correct, set: {c: 0.2}}}
sessions:
  - blocks: [test]
observer: {level: c, location: 0.1, scale: 0.05}
