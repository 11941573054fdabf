# Every key of version 1. On the demo app, each budget, the defaults effect, the second requirement
# and the order fail, and the second allowance is unused.
version: 1
budgets:
  events: 9
  libraries: 3
  kinds: {constructor: 3}
  owners: {Analytics: 3, "*": 2}
forbid: [network, defaults]
allow:
  - {event: "start*", owner: Analytics, effect: network, reason: Uploads crash reports.}
  - {rule: duplicate-class, subject: "FB*", reason: Two copies of one SDK.}
require:
  - openLog
  - {event: absent, launch: Demo}
order:
  - {first: installCrashHandler, then: openLog, launch: Demo}
severity:
  swizzle-conflict: off
