apiVersion: v2
name: lianzi
description: Check, compose, polish and translate poems.
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
