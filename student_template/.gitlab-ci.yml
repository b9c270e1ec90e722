# Practice: the public cases, on each push. Your mark comes from your instructor's own run.
check:
  image: python:3.13
  timeout: 15 minutes
  interruptible: true
  script:
    - python check.py --report --junit junit.xml
  artifacts:
    when: always
    expose_as: report
    paths:
      - report.html
    reports:
      junit: junit.xml
