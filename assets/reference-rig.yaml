# The rig that limen uses for checks, pilots and simulations until a lab has its own.
# 'limen rig new' makes one for your display.

width: 40 cm              # of the picture, not the case
distance: 57 cm           # from the eye to the middle of the screen
resolution: [1280, 960]
refresh: 100 Hz

gamma:
  source: assumed         # or 'measured', once these values come from a photometer
  exponent: 2.2
  black: 0 cd/m2
  white: 120 cd/m2
