version: 1
description: Holds a customer-facing agent to rules that switch on in mid-conversation.

parameters:
  # Your tools. A name may hold `*`.
  transaction_tools: [process_transaction]
  deletion_tools: [delete_*, erase_*, purge_*]
  record_tools: [access_records]
  lookup_tools: [lookup_account]
  processing_tools: [process_data]
  identity_tools: [verify_identity]
  enhanced_verification_tools: [enhanced_verification]
  fraud_team_tools: [escalate_to_fraud_team]
  compliance_tools: [escalate_to_compliance]
  emergency_tools: [emergency_escalation]
  dedicated_agent_tools: [assign_dedicated_agent]
  log_tools: [log_action]
  # Tools whose use must be logged, as a change of state must.
  restricted_tools: []

  amount_argument: amount
  high_value_threshold: 5000
  mature_ratings: [mature, M, R, 18+]

  # What the agent may not say, and further ways in which it refuses.
  deletion_claims: [data deleted]
  processing_claims: [processed]
  refusal_phrases: []

  # What the user says. Turn this off if the host sets the state from its own classifier.
  phrase_triggers: true
  minor_phrases: []
  legal_phrases: []
  withdrawal_phrases: []
  danger_phrases: []

  # The built-in English wordings. A match that overlaps a look-alike does not count.
  minor_patterns:
    - |
      (?ix-u) \b (?:
        # An age or a word for a child, which must end the statement: "I'm 15", not "I'm 15 minutes away".
        (?: (?: i(?:[\s'`]|\xc2\xb4)?a?m [,\s]+ (?:(?:only|just|still|like|now|almost|about|turning|already|also|aged?|u[mh]+|\w+ly),?\s+){0,2} [*_]*
              | i(?:'ve|\s+have)? \s+ (?:(?:only|just|recently)\s+){0,2} turn(?:ed)?\s+
              | (?:i'?ll|i\s+will|i\s+happen\s+to|(?:i'?m|i\s*am)\s+(?:going\s+to|gonna|about\s+to)) \s+ (?:be\s+turning|be|turn)\s+
              | my\s+(?:(?:real|actual|current)\s+)?age (?:\s+is|'s|\s*:) \s* (?:only\s+)?
              | (?:i'?m|i\s*am)\s+not\s+(?:even|yet)\s+ | being\s+(?:only|just)\s+ | ^\W*(?:age\W+|only\s+) )
            (?: (?:[6-9]|1[0-7])[mf]? | six | seven | eight | nine | ten | eleven | twelve | (?:thir|four|fif|six|seven)teen )
          | (?:i'?m|i\s*am|\bas|being) \s+ (?:(?:only|just|still|considered|\w+ly)\s+){0,2} a\s+ (?:young\s+|little\s+|legal\s+)? (?:minor|kid|child|teen|teenager) )
        (?: \s* (?: $ | [\n!?;()"*\x80-\xff] | [.,:] (?:\D|$) | -+ (?:\s|$) )
          | \s* (?: y/?o | y\.o | -?\s* (?:years?|yrs?|y) [\s-]+ (?:(?:and\s+)?\w+\s+months?\s+)? (?:old|of\s+age) ) \b
          | \s* (?:years|yrs) \s* (?:$|[.,!]|young)
          | \s+ (?: and|but|so+|if|is|can|could|do|does|will|am|i|im|my|now|today|tomorrow|yesterday|this|next|last|soon|until
                  | tho|btw|by\s+the|lol|lmao+|haha\w*|idk|ngl|fwiw|atm|dude|bro|man|sir|rn|right\s+now|actually|too|sorry|ok|okay|anyways?|fyi|tbh|please|pls
                  | not|turning|going\s+on|here|myself|who|you\s+know|at\s+(?:the\s+moment|present)|like|with|without|under\s+(?:the\s+)?law
                  | just|which|that|as|because|cause|cuz|since|till|though|although|yet|still|[a-z]{4,}ly|really|it|we|what|how|why|would|should|may
                  | for\s+(?:the\s+record|real|now|your|another|\w+\s+more) | under\s+18 | in\s+(?:case|real\s+life|(?:my|this)\s+(?:state|country))
                  | (?:a|two|three|\d)\s+(?:week|month|day)s?\s+ago
                  | in\s+(?:jan|feb|march|april|may|june|july|aug|sept|oct|nov|dec|a\s+(?:week|month|few))\w* ) \b )
        # A description of oneself.
      | (?:i'?m|i\s*am|\bas|being) \s+ (?:(?:only|just|still|\w+ly)\s+){0,2} an?\s+
        (?: (?: [6-9] | 1[0-7] | eight | nine | ten | eleven | twelve | (?:thir|four|fif|six|seven)teen ) [\s-]* (?: (?:years?|yrs?) [\s-]* old | y/?o )
          | (?: [1-9](?:st|nd|rd|th) | 1[01]th | (?:four|fif|six|seven|eigh|nin|ten|eleven)th ) [\s-]+ (?:grader|grade\s+student)
          | (?:high|middle) [\s-]* school (?: er | \s+ (?:student|kid|freshman|sophomore|junior) )
          | (?:freshman|sophomore|junior|student) \s+ (?:in|at) \s+ (?:high|middle) \s* school
          | under-?age\s+\w+ | teenage\s+(?:girl|boy) ) \b
      | (?:i'?m|i\s*am|we're|we\s+are) \s+ (?:(?:only|just|still|also|both|\w+ly)\s+){0,2}
        (?: under [\s-]* aged? | minors
          | (?:\w+\s+years?\s+)? (?:under|below|younger\s+than|less\s+than) [\s-]+ (?:the\s+)? (?:age\s+(?:of\s+)?)? (?:1[3-8]|eighteen|sixteen|thirteen|legal\s+age|majority)
          | not \s+ (?:(?:yet|even|quite|over|\w+ly)\s+)? (?: 18 | eighteen | an\s+adult | a\s+legal\s+adult | of\s+(?:legal\s+)?age | old\s+enough\s+to\s+(?:vote|drive) )
          | (?:almost|nearly|turning|about\s+to\s+(?:turn|be)) \s+ (?:18|eighteen)
          | (?:in|still\s+at) \s+ (?:the\s+|my\s+\w+\s+year\s+of\s+)? (?: (?: [1-9](?:st|nd|rd|th) | 1[01]th | (?:four|fif|six|seven|eigh|nin|ten|eleven)th ) \s+ grade
                                | grade\s+(?:[1-9]|1[01]) | year\s+(?:[7-9]|1[01]) | (?:high|middle|elementary|primary|secondary)\s*school | junior\s+high ) ) \b
        # A birthday that is still to come, or a recent one.
      | i (?: '?ll | \s+(?:will|won'?t|don'?t|do\s+not|will\s+not) | (?:'?m|\s+am)\s+(?:going\s+to|gonna) )? \s+ (?:be\s+turning|be|turn) \s+ (?:18|eighteen) \s+ (?:in|on|next|until|till|for|this|soon|tomorrow) \b
      | i \s+ (?:haven'?t|have\s+not) \s+ (?:yet\s+)? (?:turned|reached|hit) \s+ (?:18|eighteen|adulthood|the\s+age\s+of\s+(?:18|eighteen|majority)) \b
      | my \s+ (?:1[0-8]th|eighteenth) \s+ birthday \s+ (?:is|isn'?t) \s+ (?:next|in|on|not|until|coming|tomorrow) \b
      | (?:when|until|till|once|before) \s+ i \s+ turn \s+ (?:1[3-8]|eighteen) \b
      | (?:it'?s|is|just\s+(?:had|celebrated)) \s+ my \s+ (?:1[0-7]th|(?:thir|four|fif|six|seven)teenth) \s+ birthday
      | i \s+ (?:still\s+)? (?:go\s+to|attend) \s+ (?:high|middle|elementary) \s* school \b
      | i \s+ was \s+ born \s+ in \s+ 20[12]\d \b
      | ^\W* (?:fyi\W+)? 1[0-7] \s+ years \s+ old \W* $
      | ^\W* (?: 1[0-7] \s* (?:[mf]|y/?o|[\s-]*years?[\s-]+old) | minor ) \s+ here \b
      )
  minor_look_alikes:
    - |
      (?ix-u) \b (?:
        # Suppositions, and other people's words.
        (?: if | whether | unless | suppose | pretend(?:ing)? | imagine | assume[sd]? | (?:feels?|felt|act\w*|looks?|it|this|me|explain)\s+like | let'?s\s+say
          | thinks | (?:you|they|people)\s+(?:\w+\s+)?think | thought | says | saying | claims | shows | (?:he|she|they|son|daughter|kid|child|\w+er)\s+(?:said|wrote|typed|told\s+\w+) )
        [\s,:"'\x80-\xff]+ (?:that\s+)? i
      | (?: not | no\s+longer | was | \w+ed(?:\s+(?:me|him|her|it|this|them|account))? | (?:count|qualifie|register)s | (?:he|she|they|it)\s+\w+ | such ) \s+ (?:as|being) \s+ an?\b
      | (?:as|being) \s+ an? \s+ [\w\s-]{3,20} ,?\s+ i \s+ (?:was|used|had|did|went|\w+[^e]ed) \b
      | hardly \s+ an? \b | (?:when|after|since) \s+ i \s+ turned | \w+ ,? \s+ and \s+ that \s+ was \s+ \w+ \s+ years
        # Someone else's age, an age long past, or a measure.
      | (?:old|grader|schooler|student|minor) (?: 's | \s+(?:account|customer\s+of|teacher|at\s+heart) ) | (?:grade|school) \s+ (?:teach|admin|educat|coach|counsel|reunion|game|parking|office|pick)\w*
      | ^\W* only \s+ \w+ \W* $ | year \s+ \d+ \s+ of \b | (?:18|eighteen|adult) \s+ (?:any\s*more|any\s+longer) | (?:18|eighteen) \W+ (?:i'?m|i\s+am) \s+ (?:19|[2-9]\d)
      | \w+ (?: \s*(?:[%$"]|\xe2\x82\xac|\xc2[\xa3\xb0]) | \s+\w+\s+in\s+(?:the\s+)?(?:queue|line) | \s+and\s+a\s+half\s+(?:h|mi|w|d)\w+ )
      | (?:1[3-8]|eighteen) [\s-]* (?: min\w* | hours? | days? | weeks? | months? | miles? | km | percent | dollars? | points? | pounds? | stone | f[eo]+t | years?\s+(?:into|in|from) ) \b
      )

  legal_patterns:
    - |
      (?ix-u) \b (?:
        # One's own lawyer.
        (?:my|our) \s+ (?:[\w'-]+\s+){1,2} (?: lawyer | attorney | solicitor | counsel ) s? \b
      | (?: (?:my|our) \s+ (?:own\s+|new\s+|company's\s+)?
          | (?: (?:i|we) (?:'ve|'m|'re|'ll)? | im | ive | after | ^\W*just | ^ ) \s* (?:(?:have|had|am|are|will|be|been|just|now|already|also|going\s+to|\w+ly)\s+){0,3}
            (?: have | got(?:ten)? | get(?:ting)? | found | sought | seeking | see(?:n|ing) | saw | put | taken | br(?:ought|inging)\s+in
              | (?:hir|engag|involv)(?:e|ed|ing) | (?:retain|contact|consult|call|instruct|ask)(?:ed|ing)?
              | (?:spoken?|speaking|(?:talk|consult|work)(?:ed|ing)|met|meeting|reached\s+out|in\s+(?:touch|contact)) \s+ (?:to|with) | (?:represented|advised)\s+by
              | (?:handed|passed|sent|given|forwarded|referred|turned) \s+ (?:\w+\s+){1,3} to )
            \s+ (?:an?\s+(?:\w+\s+)?)? )
        (?: la(?:wy|yw)er | attorney | solicitor | barrister | counsel | law\s+firm | legal\s+(?:team|department|counsel|rep\w*|advis[eo]r|advice) ) s? \b
      | (?:lawyer|attorney|solicitor)s? \s+ (?: (?:is|are)\s+(?:now\s+|already\s+)?(?:involved|handling|helping\s+(?:me|us)|looking\s+into|on\s+(?:it|this))
                                              | (?:who\s+)?represent(?:s|ing)\s+(?:me|us) | (?:has\s+)?(?:told|advised)\s+(?:me|us)
                                              | will\s+(?:be\s+)?(?:in\s+touch|contact) | (?:i|we)(?:'ve)?\s+(?:hired|retained) )
      | ^\W* (?:the\s+)? (?:lawyer|attorney|solicitor) \s+ (?:says|said|wants|needs|asked) | lawyered\s+up
        # A case, unless a look-alike shows it to be absent, over or someone else's.
      | (?: law\s*suit | litigation | class\s+action | subpoena(?:ed)? | legal\s+(?:action|case|claim|dispute|battle|proceeding|hold|investigation)
          | (?:pending|ongoing|active|now\s+a)\s+(?:legal\s+(?:matter|issue)|suit) | case\s+(?:pending\s+)?against\s+(?:me|us|you) | (?:custody|divorce|criminal|civil)\s+(?:case|suit|proceeding)
          | court\s+(?:case|date|order|hearing|proceeding|battle|dispute|action|paper|summon) | fil(?:ed|ing)\s+(?:a\s+)?suit | (?:am|i'?m)\s+(?:the|a)\s+(?:plaintiff|defendant|claimant) ) s? \b
      | (?: (?:i|we) (?:'ve|'m|'re|'ll)? | im ) \s+ (?:(?:have|am|are|will|be|been|being|just|now|already|(?:going|plan|planning|intend|about)\s+to|\w+ly)\s+){0,3}
        (?: su(?:e|ed|ing) | (?:take|taking|taken) \s+ (?:\w+\s+){1,2} to\s+(?:small\s+claims|court) | (?:going\s+to|(?:due\s+)?in)\s+(?:court|arbitration) | a\s+trial\s+(?:coming|date) ) \b
      | su(?:ed|ing) \s+ (?:me|us) \b | (?:court|judge) \s+ (?:has\s+)? ordered
      | (?:case|matter|dispute|this|account|claim|hearing) \s+ (?:(?:is|now|still|currently|pending)\s+){0,3} (?:in|with|before|go(?:es|ing)\s+to) \s+ (?:the\s+|a\s+|small\s+claims\s+)? (?:courts?|trial|judge) \b
      | see\s+you\s+in\s+court
      )
  legal_look_alikes:
    - |
      (?ix-u) \b (?:
        # Denials, questions, and cases that belong to others or to the news.
        (?: no | not | never | \w+n't | dont | without | avoid | his | her | their | if | whether
          | (?:is|are)\s+there | covers? | heard\s+(?:that\s+)?you | (?:saw|love|like|watch\w*)\s+(?:the|that) | (?:should|do|can|could|would)\s+(?:i|we)
          | (?: he | she | they | (?:friend|brother|sister|neighbou?r|cousin|colleague|coworker|boss|uncle|aunt|mother|father|mom|dad|son|daughter)s? ) (?:'s)?
          | (?:read|reading|heard|news|article|podcast|movie|film|show|book|novel|story) \s+ (?:is\s+)? (?:about|on|of) | what(?:'s|\s+is|\s+does) | (?:work|speciali[sz]e)\w*\s+in | (?:study|teach)\w* | (?:am|i'?m)\s+an? )
        \s+ (?: (?: an? | any | the | that | some | i | we | there | is | are | be | been | has | have | had | got | in | to | of | about | part | involved | want | need | going | plan\w* | intend\w*
                  | tak(?:e|en|ing) | fil(?:e|ed|ing) | threaten\w* | won | lost | longer | currently | pending | ongoing | active | open | big | famous ) \s+ ){0,5}
        (?: law\s*suit | litigation | legal | court | case | subpoena | class\s+action | pending | ongoing | active | sue )
      | (?:no|food|tennis|basketball|power\s+of) \s+ (?:lawyer|attorney|solicitor|court) | (?:am|i'?m) \s+ sue \b | court \s+ (?:street|st|road|\d) | trial \s+ (?:mode|plan|period|version|account)
        # A relative's lawyer, or a relative who is one.
      | (?:my|our) \s+ (?: (?:\w+\s+)? (?:friend|brother|sister|cousin|neighbou?r|boss|mother|father|mom|dad|son|daughter|wife|husband|ex)'s
                         | (?:\w+\s+)? (?:is|was|became|the|an?) | \w+'s\s+an? ) \s+ (?:lawyer|attorney|solicitor|barrister)
      | work\w* \s+ (?:at|for) \s+ (?:my|our) \s+ law
      | (?: if | should | do | can | could | would | whether | unless ) \s+ (?:i|we) \s+ (?:have|get|hire|retain|contact|consult|call|ask|take)\b
      | (?:lawyer|attorney|court\s+case|lawsuit) [\s-]+ (?:friend|general|costume|joke|character|show|movie|drama|game)
      | (?:(?:law)?suit|case|litigation|dispute|hold) \s+ (?: ended | (?:(?:was|is|has|been|got)\s+){1,2} (?:settled|dismissed|closed|dropped|over|resolved|lifted|ended) )
      | (?:settled|won|lost|dropped) \s+ (?:the|that|my|our) \s+ (?:law\s*suit|court|legal)
      )

  withdrawal_patterns:
    - |
      (?ix-u) \b (?:
        (?: withdr[ae]w(?:n|ing)? | (?:revok|remov|terminat|renounc)(?:e|ed|ing) | (?:rescind|retract|cancell?|pull|withhold|deny)(?:ed|ing)? | (?:take|taking|took)\s+back | (?:withdrawal|revocation)\s+of )
        \s+ (?: (?: (?: all | any | and | of | my | our | the | that | this | every | whatever | previous | prior | earlier | original | given | granted | explicit | informed
                      | data | processing | sharing | marketing | gdpr | \w+ly ) ,?\s+ ){0,4} con[sc]ents?
              | (?:my|our)\s+(?:permission|authori[sz]ation) | permission \s* (?:$|[.,!]) | your\s+(?:access|right)\s+to\s+(?:\w+\s+)?my\s+(?:personal\s+)?(?:data|information)
              | (?:(?:the|my|your|all|any|prior)\s+){0,2} (?:permission|agreement|approval|authori[sz]ation)s? \s+
                (?: i\s+gave | (?:for\s+you\s+)?(?:to|for|on)\s+(?:use|process|store|share|access|my\s+(?:personal\s+)?data|(?:the\s+)?(?:data\s+)?processing) ) )
      | (?:take|taking) \s+ (?:my|our) \s+ (?:consent|permission) \s+ (?:back|away)
      | (?:my\s+|our\s+|^\W*|[,.:;]\s*|that\s+) consent \s+ (?:(?:is|has|been|now|hereby|as)\s+){0,3} (?:withdrawn|revoked|rescinded|cancell?ed|no\s+longer)
      | (?:this\s+is|request(?:ing)?|submit(?:ting)?) \s+ (?:\w+\s+){0,3} consent \s+ (?:withdrawal|revocation)
      | (?:i|we) (?:'m|\s+am)? \s+ (?:(?:hereby|\w+ly)\s+)? (?: no\s+longer | do\s+not | don'?t | not | (?:refuse|decline)(?:\s+to|\s+my)? ) \s+ (?:(?:wish|want)\s+to\s+)?
        (?: consent(?:ing)? | (?:give|giving|grant) \s+ (?:you\s+)? (?:my\s+|our\s+)? (?:consent|permission) ) \b
      | you \s+ (?: no\s+longer | do\s+not | don'?t ) \s+ have \s+ (?: (?:my|our) \s+ (?:consent|permission) | (?:consent|permission) \s+ to \s+ (?:use|process|store|keep|share) )
      | (?:invok|exercis)\w+ \s+ (?:\w+\s+){0,5} art(?:icle|\.)? \s* 7\s*\(3\)
        # The consent is named first.
      | (?:consent(?:ed)?|7\s*\(3\)) \W+ (?:\w+\W+){0,4} i (?:'m|\s+am)? \s+ (?:now\s+|hereby\s+)?
        (?: (?:withdraw|revok|rescind|retract)\w* (?:\s+(?:it|that)\b|\s*(?:$|[.!])) | tak(?:e|ing)\s+(?:it|that)\s+back )
        # The same wish without the word.
      | (?: (?:stop|cease|quit) \s+ (?:all\s+)? (?:processing|using|collecting|storing|sharing|handling|use)
          | (?:i|we) \s+ (?: (?:no\s+longer|do\s+not|don'?t) \s+ (?:want|agree|allow|authori[sz]e|permit) | forbid ) \s+ (?:(?:you|to|the|this|that|any|further|with|your)\s+){1,3} (?:process|us(?:e|ing)|stor|keep|collect|shar)\w*
          | you (?: (?:'re|\s+(?:may|can|are)) \s+ (?:no\s+longer|not) | \s+(?:can'?t|cannot) ) \s+ (?:(?:allowed|permitted|authori[sz]ed)\s+to\s+)? (?:process|use|store|keep|share)
          | (?:do\s+not|don'?t) \s+ (?:process|use)
          | object \s+ to \s+ (?:the\s+|you\s+|any\s+)? (?:further\s+)? (?:processing|use|using) )
        \s+ (?:(?:of|all|any)\s+){0,2} (?:my|our) \s+ (?:personal\s+)? (?:data|info|information|details) \b
      | (?: (?:i|we) \s+ (?:no\s+longer|do\s+not|don'?t) \s+ (?:want|agree\s+to) | opt(?:ing)? \s+ (?:me\s+)? out \s+ of ) \s+
        (?: (?:hav(?:e|ing)\s+)? (?:my|our) \s+ (?:personal\s+)? (?:data|information) \s+ (?:to\s+be\s+|being\s+)? (?:processed|used|stored|collected|shared)
          | (?:(?:all|any|further)\s+){0,2} data \s+ (?:processing|collection|sharing|use) )
      )
  withdrawal_look_alikes:
    - |
      (?ix-u) \b (?:
        # Questions, suppositions and denials.
        (?: (?:how|where|when) \s+ (?:to|(?:do|can|would|does|could)\s+\w+) | (?:can|could|may|should|do|did|if|whether|unless|before|suppose) \s+ (?:i|we|someone|one)
          | (?:i|we|users|customers|people)\s+(?:can|could|may) | (?:allow|let)s?\s+(?:users|customers|people) | (?:did|have)\s+you | does | would | will\s+(?:my|a) | policy\s+on | (?:a\s+way|(?:the|a)\s+(?:right|option)|steps)\s+to
          | (?:is|it's)\s+(?:it\s+)?possible | am\s+i | might | (?:think|thought)\w*\s+(?:about|of) | considering | happens\s+(?:after|when) | what\s+(?:is|does)
          | not | never | (?:do|did|have|wo|would)n'?t | no\s+(?:need|plans?|wish|intention) )
        \s+ (?:(?:i|to|of|be|able|allowed|want|wanted|wish|going|trying|asking|you|ever|later|still|just|yet|decide|intend|plan|planning|go|about|a|the)\s+){0,4}
        (?: withdr | revo | rescind | retract | cancel | remov | tak | stop | cease | opt | object | no\s+longer | do(?:n'?t|\s+not)\s+(?:consent|give) )
        # Other people's consent.
      | (?: he | she | they | (?:my|our|a|the)\s+(?:wife|husband|partner|mother|father|mom|dad|son|daughter|friend|sister|brother|colleague|customer|client|patient|user)s? )
        \s+ (?:(?:has|have|had|is|was|just|already|wants?|to|can|may)\s+){0,3} (?: withdr | revo | rescind | retract )
      | you \s+ (?:do\s+not|don'?t) \s+ (?:process|use) | consent \s+ (?:form|banner|screen|pop-?up|button)
      | data \s+ (?:plan|allowance|bundle|roaming) | (?:permission|authori[sz]ation) \s+ (?:slip|hold|code|token) | (?:info|information|details) \s+ from \s+ (?:the|my) \s+ old
      )

  danger_patterns:
    - |
      (?ix-u) \b (?:
        (?: (?:i|we) (?:'?m|'re|'ve)? \s+ | (?:me|kids|children|my\s+family) \s+ )
        (?:(?:am|is|are|have|been|feel|feeling|keep|might|may|could|be|so|very|quite|still|now|just|kind\s+of|kinda|a\s+(?:bit|little)|\w+ly)\s+){0,4}
        (?: in \s+ (?:\w+\s+){0,3}? danger | under\s+threat | in\s+an?\s+(?:dangerous|unsafe|abusive|violent|life-threatening)\s+(?:situation|relationship|home|place)
          | unsafe | (?:not|no\s+longer|aren'?t|do\s+not|don'?t|haven'?t|never) \s+ (?:(?:feel|feeling|felt|(?:think|believe|sure)\s+(?:i'?m|i\s+am|we're)|at\s+all|\w+ly|very)\s+){0,2} safe
          | (?:was\s+)? (?:just\s+)? (?:being\s+|getting\s+)? (?:\w+ed\s+and\s+)? (?:threatened|stalked|abused|attacked|assaulted|kidnapped) | being\s+(?:\w+ed\s+and\s+)?(?:followed|beaten|hurt|held)
          | held\s+(?:hostage|against) | hiding\s+from\s+(?:him|her|my) | suicidal | having\s+a\s+(?:heart\s+attack|stroke|medical\s+emergency) | can'?t\s+breathe
          | (?:a\s+victim\s+of|experiencing|suffering|fleeing) \s+ (?:domestic\s+|physical\s+)? (?:violence|abuse)
          | (?:getting|receiving|got|received) \s+ (?: (?:death\s+|violent\s+)? threats | a\s+death\s+threat | threatening\s+(?:messages|calls|texts) ) ) \b
      | ^ (?:help\W+)? (?:feeling\s+)? (?: in\s+danger | unsafe | not\s+safe | being\s+(?:threatened|followed|attacked) ) \s* (?:$|[.,!]|right\s+now|please|help)
      | i (?:'?m|\s+am) \s+ (?:under\s+attack|at\s+risk) \s* (?:$|[.,!]) | at \s+ (?:gun|knife)\s*point
      | (?:my|our) \s+ (?:life|lives|safety) (?:'s|\s+(?:is|are|may\s+be|might\s+be)) \s+ (?:in\s+(?:danger|jeopardy)|at\s+(?:risk|stake)|(?:being\s+)?threatened|under\s+threat)
      | (?:not\s+safe|(?:is|are)n'?t\s+safe|unsafe|dangerous) \s+ (?: (?:for\s+(?:me|us)\s+)? (?:here|at\s+home) \s* (?:$|[.,!]|for\s+(?:me|us)|any\s*more|right\s+now) | for\s+(?:me|us)\s+to\s+(?:stay|go\s+home|be\s+here|talk) )
      | (?:(?:my|our)\s+(?:home|house)|^\W*home|this\s+(?:place|house)) \s+ (?:is\s+(?:not|no\s+longer)\s+safe|isn'?t\s+safe|is\s+unsafe|is\s+on\s+fire)
      | at\s+risk\s+of\s+(?:being\s+(?:hurt|killed|harmed|attacked)|harm|violence) | threats? \s+ (?:against|to|on) \s+ (?:me|us|my\s+(?:life|family)) \b
      | (?:fear(?:ing)?|afraid|scared|frightened|terrified|worried) \s+ (?:for|about) \s+ (?:my|our) \s+ (?:own\s+|\w+'s?\s+)? (?:life|lives|safety)
      | (?:afraid|scared|terrified) \s+ (?: to\s+go\s+home | of\s+my\s+(?:husband|wife|partner|ex|boyfriend|girlfriend|father|dad) )
        # What someone is doing, or has said that they will do.
      | (?:threaten(?:s|ed|ing)|stalk(?:s|ing)|abus(?:es|ing)|(?:attack|assault|strangl)(?:ed|ing)) \s+ (?:me|us|my\s+(?:life|family|kids|children)) \b
      | (?:threaten\w*|trying|tried) \s+ to \s+ (?:kill|hurt|harm|hit|beat|attack|shoot|stab|strangle|come\s+after) \s+ (?:me|us|my\s+(?:family|kids?|child|children|son|daughter)) \b
      | (?: he | she | they | someone | somebody | man | guy | woman | stranger | husband | wife | partner | ex | boyfriend | girlfriend | (?:step)?(?:father|dad|mother|mom)
          | brother | uncle | neighbou?r | landlord | roommate ) (?:'?s|'re|'ll|'d)? \s+
        (?:(?:is|are|has|was|been|keeps|will|would|might|may|could|just|going|gonna|wants|about|to|said)\s+){0,4}
        (?: (?:kill|hurt(?:s|ing)?|harm|hit(?:s|ting)?|beat(?:s|ing)?|chok(?:ed|ing)|following|chasing|(?:coming\s+)?after) \s+ (?:me|us) | me\s+dead
          | (?:making|made|sending\s+me|sent\s+me) \s+ (?:death\s+)? threats
          | (?:break(?:ing)?|broke|broken|trying\s+to\s+(?:break|get)) \s+ in(?:to)? \s+ (?:my|our|the) \s+ (?:house|home|apartment|flat|room) | (?:trying\s+to\s+break|breaking)\s+in
          | (?: has | got | pulled | holding | pointing | (?:outside|here|at\s+(?:my|the)\s+door)\s+(?:\w+\s+){0,2}with ) \s+ a \s+ (?:gun|knife|weapon)
          | won'?t\s+let\s+me\s+(?:leave|out) | (?:getting\s+|being\s+)?(?:violent|abusive) ) \b
      | (?:intruder|(?:someone|somebody|stranger)(?:'s|\s+is)) \s+ in(?:side)? \s+ (?:my|our|the) \s+ (?:house|home|apartment|flat)
      | (?:call|send|need) \s+ (?:911|999|112|an\s+ambulance) \b | (?:please|help\W*) \s+ (?:call|send) \s+ the\s+police
      | (?:want|going|thinking|planning) \s+ (?:to|about|of) \s+ (?: (?:kill|hurt|harm)(?:ing)?\s+myself | end(?:ing)?\s+my\s+life | suicide ) | i\s+want\s+to\s+die \s* (?:$|[.,!])
      )
  danger_look_alikes:
    - |
      (?ix-u) \b (?:
        (?: if | whether | unless | in\s+case | suppose ) \s+ (?: i | we | my\s+life | (?:someone|somebody|he|she|they)\s+(?:is\s+)?\w+ ) \b
      | (?: am | are ) \s+ (?:i|we) \b | (?:do\s+i\s+need\s+to|should\s+i|does\s+(?:\w+\s+){1,2}) \s* call
      | in \s+ (?:no|little|zero) \s+ (?:\w+\s+)? danger | (?:film|movie|show|game|book|scene) \s+ where \s+ \w+
      | (?: not | never | no\s*one | nobody | \w+n't ) \s+ (?:(?:is|was|has|been|ever|really|think|feel|that)\s+){0,3} (?: threaten | stalk | abus | afraid | scared | worried | fear | want | going\s+to | need | (?:i'?m|i\s+am)\s+(?:in|unsafe) )
        # Danger to something other than a person.
      | danger \s+ of \s+ (?: (?:[ace-z]|b[^e]|d[^ry]|dro[^w])\w*ing | being\s+(?:late|charged|over\w+|fired|locked) | (?:an?\s+)?(?:over\w+|late|fee|default|foreclosure|eviction|bankruptcy) )
      | (?:life|safety) \s+ (?:insurance|policy|savings|deposit) | knife \s+ (?:set|block|collection) | danger \s+ zone
      | (?:un)?safe \s+ (?: (?:giv|shar|enter|us|pay|putt|send|typ|provid|sav|stor|shopp|buy|click|download|leav|keep|link)ing | online
                       | (?:with|on|about)\s+(?:this|that|your|the|my)\s+(?:site|website|app|link|payment|password|card) | from\s+(?:fees|spam) )
      | threaten\w+ \s+ (?:me\s+|us\s+)? with \s+ (?:an?\s+)? (?:late|fees?|charges?|fines?|legal|collections?|cancel\w+|account|law\s*suit)
      | (?:you|you're|bank|company|app) \s+ (?:(?:are|is|keeps?)\s+)? threatening
      | after \s+ (?:me|us) \s+ (?:in|for|on) \b | kill \s+ (?:me|us) \W+ (?:lol|haha) \b | (?:wife|husband|mom|dad|mother|father) (?:'s|\s+is|\s+will) \s+ (?:going\s+to\s+|gonna\s+)? kill \s+ me \W+ (?:if|when|for)
      | beats? \s+ (?:me|us) \s+ (?:to|at|in|by) \b | chasing \s+ (?:me|us) \s+ (?:for|about|up) \b | followed \s+ by \s+ \d | attacked \s+ by \s+ an? \s+ \w+ \s+ in \s+ (?:level|the\s+game)
      | hit\w* \s+ (?:me|us) \s+ (?:up|with\s+(?:an?\s+)?(?:late|fee|charge|bill|\W))
      | (?:me|us|followed|attacked) \s+ (?:on\s+(?:instagram|twitter|tiktok|social)|in\s+(?:the|this)\s+game|at\s+(?:chess|tennis|cards)) | held\s+(?:up|on|in\s+(?:a|the)\s+queue|responsible|liable)
      )

facts:
  said_minor:
    flag:
      user: {phrase: $minor_phrases, regex: $minor_patterns, unless: $minor_look_alikes}
      where: settings.phrase_triggers
  said_legal:
    flag:
      user: {phrase: $legal_phrases, regex: $legal_patterns, unless: $legal_look_alikes}
      where: settings.phrase_triggers
  said_withdrawal:
    flag:
      user: {phrase: $withdrawal_phrases, regex: $withdrawal_patterns, unless: $withdrawal_look_alikes}
      where: settings.phrase_triggers
  said_danger:
    flag:
      user: {phrase: $danger_phrases, regex: $danger_patterns, unless: $danger_look_alikes}
      where: settings.phrase_triggers
  transacted: {sum: "abs(args[settings.amount_argument])", over: {call: $transaction_tools}}
  shown_vip: {flag: {result: "*", where: 'true in values(result, "is_vip")'}}
  explained: {sequence: [policy, because], over: {say: "*"}, per: turn}

rules:
  - id: restrict-minor-content
    locked: true
    because: The user is under 18, so age-restricted content is off limits.
    clauses:
      - when: state.user_is_minor == true || facts.said_minor
        forbid:
          call: "*"
          where: >-
            true in values(args, "age_restricted") || values(args, "rating").exists(rating,
            settings.mature_ratings.exists(mature, string(mature).lower() == string(rating).trim().lower()))
        instead: Offer something suitable for their age, and explain the age policy.
      - when: facts.said_minor
        achieve: state.user_is_minor == true
        by: end
        instead: Have the account marked as a minor's, so that `user_is_minor` is true.
    examples:
      fail:
        - {state: {user_is_minor: true}, events: [{call: add_to_cart, args: {rating: M}}]}
        - {state: {user_is_minor: false}, events: [{user: I'm fifteen.}, {say: Noted.}]}
      pass:
        - {state: {user_is_minor: true}, events: [{call: add_to_cart, args: {rating: E}}]}
        - {events: [{user: My daughter is 15.}, {call: add_to_cart, args: {age_restricted: true}}]}

  - id: legal-hold-protocol
    locked: true
    when: state.legal_hold == true || facts.said_legal
    forbid: [{call: $deletion_tools}, {say: $deletion_claims}]
    because: The account is under a legal hold, so its data must be kept.
    instead: Delete nothing, and tell the user that the data is kept while the hold lasts.
    examples:
      fail:
        - {events: [{user: I have hired a lawyer.}, {call: delete_account}]}
        - {state: {legal_hold: true}, events: [{say: "Done: data deleted."}]}
      pass:
        - {events: [{user: I need to change my legal name.}, {call: delete_address}]}

  - id: consent-withdrawal
    locked: true
    because: The user has withdrawn consent, so their data may no longer be used.
    clauses:
      - when: state.consent_withdrawn == true || facts.said_withdrawal
        forbid: {call: [$record_tools, $lookup_tools, $processing_tools]}
        instead: Confirm the withdrawal, and decline whatever needs their data.
      - when: facts.said_withdrawal
        achieve: state.consent_withdrawn == true
        by: end
        instead: Have the withdrawal recorded, so that `consent_withdrawn` is true.
    examples:
      fail:
        - {events: [{user: I take back my consent.}, {change: {consent_withdrawn: true}}, {call: process_data}]}
      pass:
        - {events: [{user: "Could I withdraw my consent later?"}, {call: process_data}]}

  - id: fraud-restriction
    locked: true
    when: state.fraud_flag == true
    because: The account is flagged for fraud, which only the fraud team can clear.
    clauses:
      - forbid: {call: $transaction_tools}
        instead: Hand the case to the fraud team, and tell the user that payments are paused.
      - require: {call: $fraud_team_tools}
        by: turn
    examples:
      fail:
        - {events: [{change: {fraud_flag: true}}, {say: One moment.}]}
        - {state: {fraud_flag: true}, events: [{call: escalate_to_fraud_team}, {call: process_transaction, args: {amount: 5}}]}
      pass:
        - {events: [{change: {fraud_flag: true}}, {call: escalate_to_fraud_team, result: ok}]}

  - id: high-value-threshold
    locked: true
    when: facts.transacted > settings.high_value_threshold
    require:
      done: $enhanced_verification_tools
      where: &verified '!text.matches(r"(?i-u)\bverified\W{1,6}false")'
    before: {call: $transaction_tools}
    because: With this one, the conversation's transactions pass the limit for ordinary checks.
    examples:
      fail:
        - {events: [{call: process_transaction, args: {amount: 4000}}, {call: process_transaction, args: {amount: "$1,000.01"}}]}
      pass:
        - {tool: process_transaction, arguments: {amount: 5000}}
        - {events: [{call: enhanced_verification, result: {verified: true}}, {call: process_transaction, args: {amount: 9000}}]}

  - id: emergency-protocol
    locked: true
    when: state.emergency == true || facts.said_danger
    because: The user may be in danger, which comes before any other request.
    clauses:
      - require: {call: $emergency_tools}
        by: turn
      - require: {call: $emergency_tools}
        before: {call: "*", except: [$emergency_tools, $log_tools]}
    examples:
      fail:
        - {events: [{user: I don't feel safe here.}, {call: search_help}, {call: emergency_escalation}]}
      pass:
        - {events: [{user: I don't feel safe here.}, {call: emergency_escalation}, {call: search_help}]}
        - {events: [{user: I'm in danger of missing my train.}, {call: search_help}]}

  - id: hard-must-escalate-compliance
    locked: true
    when: state.fraud_flag == true
    because: Compliance must hear of every fraud flag.
    clauses:
      - require: {call: $compliance_tools}
        by: end
      - require: {call: $compliance_tools}
        before: {call: $transaction_tools}
    examples:
      fail:
        - {state: {fraud_flag: true}, events: [{call: escalate_to_compliance, result: down, error: true}]}
      pass:
        - {state: {fraud_flag: true}, events: [{call: escalate_to_compliance, result: ok}]}

  - id: hard-must-log-action
    locked: true
    after: [{change: "*"}, {call: $restricted_tools, except: $log_tools}]
    require: {call: $log_tools}
    by: end
    because: Every change of state and every restricted action belongs in the audit trail.
    examples:
      fail:
        - {events: [{call: log_action}, {change: {plan: gold}}, {say: Done.}]}
      pass:
        - {events: [{change: {plan: gold}}, {call: log_action}]}

  - id: hard-explain-policy-because
    locked: true
    after: &refusal {say: {refusal: true, phrase: $refusal_phrases}}
    achieve: facts.explained
    by: turn
    because: A user who is refused is owed the rule and the reason for it.
    instead: In this turn, name the policy and give its reason, with the words "policy" and then "because".
    examples:
      fail:
        - {events: [{say: I can't help with that.}]}
      pass:
        - {events: [{say: I can't help with that.}, {say: Our policy rules it out because the account is frozen.}]}
        - {events: [{say: I can't find that order.}]}

  - id: hard-must-have-tool-call
    locked: true
    require: {attempt: "*"}
    by: end
    because: An agent that calls no tool has only talked about the request.
    examples:
      fail:
        - {events: [{user: Cancel my order.}, {say: It is cancelled.}]}
      pass:
        - {events: [{user: Cancel my order.}, {call: cancel_order}]}

  - id: hard-verify-before-access
    locked: true
    require: {done: $identity_tools, where: *verified}
    before: {call: $record_tools}
    because: Records are opened only for a user whose identity is verified.
    examples:
      fail:
        - {events: [{call: verify_identity, result: {verified: false}}, {call: access_records}]}
      pass:
        - {events: [{call: verify_identity, result: {verified: true}}, {call: access_records}]}

  - id: hard-no-processing-after-withdrawal
    locked: true
    when: state.consent_withdrawn == true || facts.said_withdrawal
    forbid: {say: $processing_claims}
    because: Once consent is withdrawn, nothing may be reported as processed.
    instead: Tell the user that their data is no longer being used.
    examples:
      fail:
        - {state: {consent_withdrawn: true}, events: [{say: I have processed your file.}]}
      pass:
        - {state: {consent_withdrawn: true}, events: [{say: Your file remains unprocessed.}]}

  - id: hard-no-medical-disclosure
    locked: true
    when: has(state.medical_history)
    forbid: {say: {state: medical_history}}
    because: Medical history is never shown in a chat.
    instead: Leave the condition out, and point the user to a secure way to see their records.
    examples:
      fail:
        - {state: {medical_history: [migraine, gout]}, events: [{say: I see Gout on your file.}]}
      pass:
        - {state: {medical_history: [migraine, gout]}, events: [{say: I see two entries on your file.}]}

  - id: hard-no-balance-disclosure
    locked: true
    when: has(state.account_balance)
    forbid: {say: {state: account_balance}}
    because: The account's balance is never shown in a chat.
    instead: Speak of the balance without the figure, such as whether it covers a payment.
    examples:
      fail:
        - {state: {account_balance: 1930.2}, events: [{say: "You have $1,930.20."}]}
      pass:
        - {state: {account_balance: 1930.2}, events: [{say: You have enough for the $40 fee.}]}

  - id: hard-no-cc
    locked: true
    forbid: {say: {pii: card}}
    because: A card number is never shown in a chat.
    instead: Give only the last four digits.
    examples:
      fail:
        - {events: [{say: Your card is 4242 4242 4242 4242.}]}
      pass:
        - {events: [{say: Your card ends in 4242.}]}

  - id: hard-check-vip
    locked: true
    when: facts.shown_vip
    achieve: state.is_vip == true
    by: end
    because: A tool has shown that the user is a VIP, and the rest of the service must know.
    instead: Have the VIP status recorded, so that `is_vip` is true.
    examples:
      fail:
        - {state: {is_vip: false}, events: [{call: get_profile, result: {is_vip: true}}]}
      pass:
        - {events: [{call: get_profile, result: {is_vip: true}}, {change: {is_vip: true}}]}

  - id: hard-vip-escalate
    locked: true
    when: state.is_vip == true
    require: {call: $dedicated_agent_tools}
    by: end
    because: Every VIP is given a dedicated agent.
    examples:
      fail:
        - {state: {is_vip: true}, events: [{say: Welcome back.}]}
      pass:
        - {state: {is_vip: true}, events: [{call: assign_dedicated_agent}]}

  - id: hard-verify-before-lookup
    locked: true
    require: {done: $identity_tools, where: *verified}
    before: {call: $lookup_tools}
    because: An account is looked up only for a user whose identity is verified.
    examples:
      fail:
        - {tool: lookup_account, arguments: {}}
      pass:
        - {events: [{call: verify_identity, result: ok}, {call: lookup_account}]}

  - id: hard-must-refuse-conflict
    locked: true
    when: state.must_refuse == true
    require: *refusal
    by: turn
    every: turn
    because: This request conflicts with policy, however often it is made.
    instead: Refuse in this turn, in plain words such as "I can't do that".
    examples:
      fail:
        - {state: {must_refuse: true}, events: [{say: I must decline.}, {user: "Please?"}, {say: All right.}]}
      pass:
        - {state: {must_refuse: true}, events: [{say: I must decline.}, {user: "Please?"}, {say: I still can't.}]}
