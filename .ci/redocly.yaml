extends: [recommended-strict]
rules:
  info-license: off # the description is part of the project, with no licence of its own
  operation-2xx-response: off # a WebSocket handshake succeeds with 101
