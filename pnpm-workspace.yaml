packages:
  - packages/*
  - integration

# No dependency runs an install script. The one native build that is needed, pulsar-client's, is made on first use.
ignoreScripts: true
updateNotifier: false
