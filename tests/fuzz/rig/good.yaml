width: 40 cm
distance: 57 cm
resolution: [1280, 960]
refresh: 100 Hz
bits: 8
gamma: {source: measured, exponent: 2.2, black: 0.5 cd/m2, white: 120 cd/m2}
