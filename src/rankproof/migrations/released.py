"""What each release said of the two papers. By this `recheck` tells an old wording from a forged one."""

import hashlib
import json


def digest_of(id: str, verdict: str, statement: str, hypotheses: str) -> str:
    return hashlib.sha256(json.dumps([id, verdict, statement, hypotheses]).encode()).hexdigest()[:16]


def was_released(id: str, verdict: str, statement: str, hypotheses: str) -> bool:
    return digest_of(id, verdict, statement, hypotheses) in _DIGESTS.split()


# Of the reports in tests/stored. The test of this module prints those that a new release adds.
_DIGESTS = """
006c1445f62faffe 02306e5ae16a0382 0250ae3f13a4da4f 04f77c14ff3fd90e 05492a6a7571efa4 07adeef026a5c3aa
171e57a33750185d 176b72665ae99f25 1969fba110d696e9 1992c0e3ec7bf2d6 1acd0cd7ac715865 1d84d0c5f6ea7a8a
1e428230a3d6c607 1ed552177ffddc95 20293dfaad8d2d9c 264512bb86c2b1c9 268ed741618eb6c0 27032696e36b17c4
2838355466c21dcb 2adc661094c1476a 2b43b7f7cdc1e184 2c1eceb9b1f6eac5 2c84b656b0e464db 2d823ab0aedef92a
314709d929e7295f 32caecc421ff8bcb 35057ce4d27c72f6 3dcbccb7fe37eb54 3eeae3f73fa38fc2 4175fe99293f1503
462ea1dbeebadb7b 46e0526aedb4dddf 49963b5d5fea1b1c 58a572d27d2ea916 5cd46f3dbd763194 5dad180d6fb8d1cd
5e394025768a362e 61fc09e16d97c8a5 64a970a4fe000d1c 65b9c5c65ed9cea1 67a1bb15f276ad3b 69161c5062dcd013
69312658a329508e 6d0640f1a923a41b 6f5cb0e96acad03e 6fce4ed0a8ae74e0 70f6e763ea4140eb 711954038fc18000
713172e076384628 736639dcfd03a75d 7574357c5ad86382 77eeab82b48d9687 79b0b381ef7b6a27 7b0569a751741ad2
7b86df72b125add4 7fa94ca2ba925b81 8030acfb426e1b90 81b54910b6471f5e 834f72ba9761fa45 857ca44a3ec06d22
862c46cf75ebbc08 8841552818ea4dba 8dad4261a0a31b5c 8f0f51f87a2a5199 90326aeb06e53bf4 91abd676b4488d64
977bbfea4593372b 99c4507852a9c578 9baf4717999e5997 9d9ce7edf392c64b 9ddc70064b4ef892 a0536d4a755300ea
a607246a89b1aa4c acb7eb334482de8b aecf054960b0fdf6 af26ab1d7fc7e990 b2e4f5c9dcf41934 b34aac0e3679599b
b3dd875f34d5f7d6 b6b3fd941d874971 b976936c08ea73c0 b980a03be26e54eb ba08268c16931ef9 bb0bbc383de2c4da
bd1702d1dcc2b014 c00021b5b00e4566 c40eef9a067ba934 c72bd5dd14650081 c81eac72a3a78f86 cb40cfd98caa2235
cc4d144924878d29 cc88b01a4c4cd40f d0e6e097726a0168 d2354edb8b4ecf3f d23d2da02c78c274 d754aa54194ebbc5
d7ab6c056f6ddfb8 d862c32fa91ffa41 db1ba39b2642583c dc90e654f2ea61d5 dcca455e8f67d304 dd9517f3ce65cccf
e60b711ee08c6f7e e61eb2875266c824 e6d957670582f30c ea9ab0d157f62a79 ede7548285c420d0 f1936cb4c7ed0590
f2b0079da6f5c4ed f79bdcd450949699
"""
