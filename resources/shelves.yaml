drop: [to-read]
