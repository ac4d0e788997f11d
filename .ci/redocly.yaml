extends: [recommended]
