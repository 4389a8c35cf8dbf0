name: demo
seeds: [41, 53, 61]
datasets:
  films: {source: demo}
  music: {source: demo-music}
models:
  toppop: {}
