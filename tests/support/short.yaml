# A whole study in miniature, with trials of 14 frames and a wait.
name: short
paradigm: gabor
background: 60 cd/m2
gabor:
  frequency: 0.8 cycles/deg
  drift: 6 Hz
  envelope_sd: 0.8 deg
  eccentricity: 5 deg
  positions: [45 deg, 135 deg, 225 deg, 315 deg]
categories: [{mean: 0 deg, sd: 3 deg}, {mean: 0 deg, sd: 12 deg}]
fixation: {size: 0.85 deg, line_width: 0.12 deg, luminance: black, cue: white, response_cue: 80%}
cues: {valid: 4, neutral: 1, invalid: 1}
timing:
  attention: {fixation: 20 ms, cue: 20 ms, gap: 10 ms, stimulus: 80 ms, delay: 10 ms}
keys:
  choice: [z, m]
staircases:
  contrast:
    method: quest+
    function: normal
    levels_are: ln
    levels: {from: -5, to: 0, count: 21}
    location: {from: -5, to: 0, count: 11}
    scale: 0.7
    guess: 0.5
    lapse: {from: 0.05, to: 0.45, count: 5}
screening:
  {staircase: contrast, easier: valid, harder: invalid, chance: 0.5, chance_margin: 0 sd, gap_margin: 0 sd}
blocks:
  staircase: {task: attention, response: choice, trials: 12, contrast: {staircase: contrast, per: cue}}
  test: {task: attention, response: choice, trials: 6, contrast: screened}
sessions:
  - {count: 2, blocks: [staircase]}
  - {count: 2, blocks: [test]}
