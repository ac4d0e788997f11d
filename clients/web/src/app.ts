document.body.append("Drench");
