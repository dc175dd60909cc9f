# How each kind of question is put. "[a|b]" is a choice, and choices may nest. "{slot}" is filled by the code or
# from `shared`; a wording with a slot that the code leaves unset is not used. Repeat a wording to favour it.
shared:
  what: what is|what was|what's|what is|what was|what are|what were|tell me|give me|find|show me|calculate|work out|I need|any idea about||
  we: we|we|we|I|they|the company
  part: share|percentage|percent|fraction|proportion|portion|%
  in_all: "|||in total|altogether|in all|overall"
  rise: grow|rise|increase|go up|climb|improve|gain
  fall: fall|drop|decline|decrease|go down|shrink
  rate: percentage change|percent change|% change|growth rate|percentage growth|percentage increase|percent growth|relative change
  cagr: compound annual growth rate|CAGR|CAGR|compound growth rate|annualised growth|compound yearly growth|compounded annual growth|annual compound growth rate|average annual growth rate, compounded,
  when: "|| last year| this year| over the period| in total| during the season"

opening: ["can you tell me", "I'd like to know", "quick question:", "please,", "do you know", "hey,", "so", "looking at the table,", "according to this,", "I need to know", "just checking,", "for my report,", "remind me,", "could you work out", "out of curiosity,", "from this sheet,", "ok, and", "I'm wondering"]
closing: [", please", " exactly", " again", " here", " according to the data", " in this table", ", roughly"]

# Words for operators
sum: ["[total|total|total|combined|overall|sum of]"]
mean: ["[average|average|average|mean|typical]"]
max: ["[highest|largest|maximum|biggest|max|top]"]
min: ["[lowest|smallest|minimum|min]"]
median: [median]
where_above: ["[over|above|more than|greater than|higher than|exceeding] {limit}"]
where_below: ["[under|below|less than|lower than] {limit}"]
where_at_least: ["at least {limit}", "{limit} or [more|higher|above]"]
where_at_most: ["[at most|no more than] {limit}", "{limit} or [less|lower|fewer]"]

# Conditions on records
in category: ["[for|for|in] {name}", "[for|for|in] {name}", "[for|in|from|on] the {name} {noun}", "[from|by|on|at|with] {name}", "where {noun} is {name}", "for {noun} {name}", "for {name} {records}"]
flagged: ["that were {name}", "marked {name}", "where {noun} is {value}"]
bounded: ["with {m} {bound}", "with a {m} [of|] {bound}", "with {bound} {m}", "where [the|] {m} [is|was] {bound}", "{bare}", "{bare}", "that [were|are] {compared}"]
excluding: ["[excluding|outside|other than|not counting] {name}"]
either: ["[for|in] {a} [and|and|or] {b} [combined|together|]"]

# Questions about records
aggregate:
- "{what} the {word} {m} {scope}"
- "{what} the {word} {m} {scope}"
- "{what} the {word} {m} {scope}"
- "{what} the {word} {m} [of|for|across|among] [all|the|] {records} {where}"
- "{condition}, {what} the {word} {m}"
- "{what} [{name}'s {word}|the {word} {name}] {m} {rest}"
- "{what} [the|{name}'s] {word} {only_record} {where}"
aggregate sum:
- "how {much} did {we} {verb} {where} {in_all}"
- "how {much} [did {we} {verb}|have {we} {past}|was {past}] {where} {in_all}"
- "[add up|sum|total up|sum up] [the|all the|] {m} {where}"
- "how {much} did {name} {verb} {rest} {in_all}"
- "how {much} [did {name} {verb}|has {name} {past}] {rest} {in_all}"
- "[{what} [the|our|]|how much was|how many] {m} {condition} {in_all}"
- "what [do|did] the {records} {condition} [add up to|come to|total] [in {m}|{if_money}]"
- "how many {counted} were [there|{past}] {where} {in_all}"
- "{counted} {past} {condition}"
- "how many {name} {things} [did {we} {verb}|have {we} {past}] {rest}"
- "[how much|what] [have {we} {past} [on|for] {name}|were the {name} {records} worth|did {name} come to] {rest} {in_all}{if_money}"
- "[sum|total] of [the|all|] {name} {only_record}s {rest}"
- "how {far} did {we} [go|{verb}|{record}] {where} {in_all}"
aggregate mean:
- "on average, how {much} [does|did] [a|each] {record} {where} {verb}"
- "{what} the average {m} per {record} {where}"
- "how {much} [do|did] {records} {where} {verb} on average"
- "what [does a|do|did] {name} [{record}|] [come to|cost|go for] on average {rest}{if_money}"
aggregate extreme:
- "[{what}|how big was|how much was] the {word} [single|] [{m}|{record} {m}|{m} in a single {record}] {where}"
- "[how {adjective}|how much|how many {m}] [was|is] [the|my|our] {superlative} {record} {where}"
- "[how {adjective}|how much|how many {m}] [was|is] [the|my|our] {superlative} {record} {where}"
count:
- "how many {records} [are there|were there|are|were|do we have|did we have|are listed|were recorded|] {where}"
- "how many {records} [are there|were there|have I logged|are on the list|were made|were placed|have we had|] {where}"
- "how many [of the|of my|] {records} [are|were] {condition}"
- "[count [the|]|{what} the number of|number of] {records} {where}"
- "[count [the|]|{what} the number of|number of] {records} {where}"
- "how many {name} {records} [are there|were there|do we have|] {rest}"
- "how many {records} [did {name} have|has {name} made|were {name}|are {name}] {rest}"
passes: ["[had|have|has] [[a|] {m} [of|] {bound}|{bound} {m}]", "{past} {bound} [{m}|in {m}|]", "[were|are] {compared}", "[were|are|cost] {bare}"]
count passing: ["how many [of the|] {records} {passes}", "how many {records} {passes}", "how many times was [the|] {m} {bound}"]
list passing: ["[which {records}|who|list the {records} that] {passes}"]
breakdown:
- "[{what} the|list the|show|] {amount} [by|by|per|for each|for each|in each|for every|at each] {noun} {where}"
- "[{what} the|list the|show|] {amount} [by|per|for each|broken down by|grouped by|split by] {noun} {where}"
- "[{what} the|] {amount} [by|per|for each [kind|type] of] {noun} {where} [, in total|]{if_sum}"
- "break down [the|] {amount} by {noun} {where}"
- "for each {noun}, {what} the {amount} {where}"
- "how many {records} [[are there|were there|] [in each|per|for each] {noun}|[does|did] each {noun} have|has each {noun} made] {where}{if_count}"
- "[count [the|] {records} by {noun}|for each {noun}, how many {records} are there] {where}{if_count}"
- "[how {much} did each {noun} {verb}|for each {noun}, how {much} did {we} {verb}] [in total|] {where}{if_sum}"
best group:
- "[which|which|what] {noun} [had|has|saw|recorded] the {highest} {amount} {where}"
- "[which|which|what] {noun} [had|has|saw|recorded] the {highest} {amount} {where}"
- "in which {noun} [was|were] [the|] {amount} {highest} {where}"
- "which {noun} [[had|has] the {most} {records}|[appears|comes up] {most} often] {where}{if_count}"
- "{what} the {most} [common|frequent|popular] {noun} {where}{if_count}"
- "which {noun} [[{past}|had] the {most} {m}|{past} the {most}|did {we} {verb} [the|] {most} [of|in|on|]] {in_all} {where}{if_sum}"
- "[in which {noun} was the {most} {m} {past}|{what} [our|the] {best} {noun} [by|for] {m}] {where}{if_sum}"
best groups: ["{what} the {end} {size} {nouns} by {amount} {where}"]
best day: ["[on which date|on what day|when|which day] [was|did we see] the {highest} [single|] {m} {where}", "when was [the|my|our] {superlative} {record} {where}"]
best row:
- "[which {record}|what {record}|who] {where} [has|had] the {highest} {m}"
- "[which {record}|which {record}|who] [has|had] the {highest} {m} {where}"
- "[which {record}|who] [{past}|has] the {most} {m} {where}"
- "[which {record}|who] {where} {past} the {most}{if_verb}"
- "who [came|did] {best} [in|for|on] {m} {where}"
- "[[which {record}|who] [is|was] the {superlative}|[{what}|which is] the {superlative} {record}] {where}"
- "[[which {record}|who] [is|was] the {superlative}|[{what}|which is] the {superlative} {record}] {where}"
share of rows: ["what {part} of [the|all|our|my|] {records} [are|were] {condition}", "what {part} of [the|all|our|] {records} [are|were|were by] {name}"]
share of amount:
- "what {part} of [the|total|all|our|] {m} [was|is|came|went] {condition}"
- "what {part} of [the|total|all|our|] {m} [came from|went to|comes from|is] {name}"
- "{what} {name}'s {part} of [the|total|all|] {m}"
- "what {part} of [the|total|all|] {m} [does|did] {name} [account for|make up|represent]"
- "{name} [as a|makes up what|accounts for what|is what] {part} of [the total|total|all|all the] {m}"
count distinct: ["how many [[different|distinct|unique|] {nouns}|[kinds|types] of {noun}] [are there|appear|are listed|do we have|do the {records} cover]"]
list distinct: ["which {nouns} [are there|appear]", "list [the|all] {nouns}"]
overall ratio: ["{what} the [overall|average|] [{m} per {n}|ratio of [total|] {m} to [total|] {n}] {where}", "{what} [total|the] {m} [as a [percentage|share] of|divided by] [total|] {n} {where}"]
overall difference: ["{what} [total|] {m} minus [total|] {n} {where}"]
both totals: ["{what} the total {m} and [the total|] {n} {where}"]
total value: ["{what} the total [value|worth|value, {m} times {n},] {where}"]
best ratio: ["which {record} [has|had] the {highest} [{m} per {n}|ratio of {m} to {n}] {where}"]
best difference: ["which {record} [has|had] the {highest} [gap between {m} and {n}|{m} minus {n}] {where}"]
field:
- "{what} [the {noun} [of|for] {name}|{name}'s {noun}]"
- "[which|what] {noun} [[is|was] {name} [in|from|at|]|does {name} [belong to|have]|did {we} [have|use|do] [on|for] {name}]{if_text}"
- "[when|in what year] [was|did] {name} {noun}{if_time}"
- "[when|in what year] [was|did] {name} {noun}{if_time}"
- "who [is the {noun} [of|for]|runs|handled|is in charge of|was responsible for|made|sent in] {name}{if_person}"
- "who [is the {noun} [of|for]|runs|handled|is in charge of|manages|looked after|filed] {name}{if_person}"

# One amount in two periods, a and b
span: ["from {a} to {b}", "from {a} to {b}", "between {a} and {b}", "in {b} [compared with|compared to|versus|vs|over|from] {a}", ", {a} to {b}"]
change: ["[by how much|how much|by how many|how] did [the|] {x} {moved} {span}", "{what} the [change|change|increase|net change|absolute change|difference] in {x} {span}", "how {much} did {owner} [gain|add] {span}{if_up}"]
growth:
- "[by what [percentage|percent|%]|how fast] did [the|] {x} {moved} {span}"
- "{what} the {rate} [in|of|for] {x} {span}"
- "{x} [{rate}|[grew|changed|rose] by what percent[age|]] {span}"
- "[[in percent[age terms|],] how much did {x} {moved} {span}|how much did {x} {moved} {span}, [in percent|as a percentage]]"
rose: ["did [the|] {x} {rise} {span}", "[was|were] {x} [higher|greater|up] in {b} [than in|than|compared with] {a}"]
fell: ["did [the|] {x} {fall} {span}", "[was|were] {x} [lower|smaller] in {b} than [in|] {a}"]
multiple: ["{what} the ratio of {x} in {b} to [that in|] {a}", "how many times [higher|larger|bigger] was {x} in {b} than in {a}"]
gain: ["how [much more|many more|much higher] {x} [was there|did we have|] in {b} than in {a}"]
drop: ["[by how much|how much|how far] did [the|] {x} {fall} {span}", "{what} the [drop|decrease|fall|decline] in {x} {span}"]
percentage drop: ["by what [percentage|percent] did {x} {fall} {span}", "{what} the [percentage|percent] [drop|decline|decrease] in {x} {span}"]
years: ["from {a} to {b}", "between {a} and {b}", "over {a}-{b}", ", {a} to {b}", "for {a} through {b}"]
compound: ["{what} the {cagr} [of|in|for] {x} {span}", "{what} the {cagr} [of|in|for] {x} {span}", "{x} [{cagr} {span}|{span}, {cagr}]", "what {cagr} did {x} [have|show] {span}", "[at what [compound|] annual rate|how fast per year, compounded,] did {x} grow {span}"]
whole compound: ["{what} the {cagr} [of|in] {x} [over the whole period|across the years|]"]

# Two things, a and b, whose amounts are x and y
difference: ["{what} the [difference|difference|gap] [between {x} and {y}|{in_m} between {a} and {b}] {scope}", "{a} [vs|versus|and] {b} {scope}[:|,] [how big is|what is] the [difference|gap] {in_m}"]
excess:
- "how much {larger} [was|is|were] {x} than [{b}|{y}] {scope}"
- "how [much|many] {more} {m} [did {a} {verb} than|[were|went] [at|in|on] {a} than] {b} {scope}"
- "how [much|many] {more} {m} [did|does] {a} {verb} than {b} {scope}"
- "by how [much did {x} {exceed} {y}|[much|many] {m} did {a} {exceed} {b}] {scope}"
- "how much {comparative} [is|was] {a} than {b} [{in_m}|] {scope}"
ratio:
- "{what} the ratio of {x} to [{b}|{y}] {scope}"
- "{what} the {a}[ to |-to-]{b} ratio {in_m} {scope}"
- "how many times [larger|bigger|higher|as large] [is|was] {x} [than|as] {y} {scope}"
- "{x} [is|was] how many times [the size of|as much as|] {y} {scope}"
- "{what} {x} divided by {y} {scope}"
greater: ["[was|is|were] {x} [higher|greater|larger|more|bigger] than [{b}|{y}] {scope}", "[did|does] {a} {verb} more {m} than {b} {scope}", "did {x} [exceed|beat|outdo|top] {y} {scope}", "[is|was] {a} {adjective} than {b} {scope}", "did {owner} do better [in|on|at] {a} than [in|on|at] {b}"]
less: ["[was|is|were] {x} [lower|less|smaller] than {y} {scope}"]
proportion: ["[{what}|express] {x} as a {part} of {y} {scope}", "what {part} of {y} [is|was|were|went to|became] {x} {scope}", "{x} was what {part} of {y} {scope}"]
minus: ["{what} {x} [minus|less] {y} {scope}"]
percent above: ["by what [percentage|percent] [is|was] {x} [higher|greater] than {y} {scope}", "in percent, how far above {y} is {x} {scope}"]
per: ["{what} [the|] [average|] {a} per {b_one} {scope}", "how [much|many] {a} [per|for each|for every] {b_one} [was there|did we have|] {scope}", "how many {a} per {b_one} [does|did] {owner} have"]
choice:
- "[which|who|which one] [had|has|got|{past}] [the|] {larger} {x}[,|:] {a} or {b}"
- "[was|were] {x} {larger} [in|for] [{a} or {b}|{a} or in {b}]"
- "{a} or {b}[:|,] which [had|got|has] {larger} {x}"
- "which [was|is] {larger} {scope}[,|:] {a} or {b}"
- "who {past} {larger} [in total|overall|][,|:] {a} or {b}{if_verb}"
- "[which|who] [is|was] {comparative}[,|:] {a} or {b}"

# Questions about a line of figures
lookup:
- "[{what}|{what}|how much was|how much were|how high was] [the|] {x}"
- "[{what}|{what}|how much was|how much were|how high was] [the|] {x}"
- "how {much} did {acts}"
- "[how {much}|what] did {acts}{if_verb}"
- "{scope}, {what} [the|] {own}"
- "how many {counted} [were there|are there|were|] {scopes}"
- "how {adjective} [is|was] {bare}"
- "what did {own} [come to|amount to|reach] {scope}"
- "{own}, {other}"
several: ["[{what}|list] [the|] {x} [|||respectively|, each]", "[{what}|list] [the|] {x}", "how {much} did {acts} [||respectively]", "{what} the {own} figures for {others}"]
mean of some: ["{what} the [average|mean] [[of|] {x}|{own} [over|across|for] {others}]", "[how {much} did {acts}|{what} {x}] on average", "on average, how {much} did {acts}", "{own}, averaged [over|across] {others}", "average [the|] {x}", "what did {own} average [in|for] {others}"]
sum of some: ["{what} the [combined|total|sum of] {x}", "[{what} {x}|how {much} did {acts}] [combined|together|in total|added up|altogether]", "add [up|] {x}"]
share:
- "what {part} of [the total|total|all|the|overall|] {x} [came from|was|is|went to|comes from|was in|was at] {a}"
- "{what} {a}'s {part} of [the total|total|all|the|] {x}"
- "what {part} of [the total|total|all|] {x} [did|does] {a} [account for|make up|represent|contribute]"
- "{a} [as a|takes up what|makes up what|was what] {part} of [the total|total|all|] {x}"
- "[how big a {part}|how much] of [the total|total|all] {x} was {a}[, in percent|, as a share]"
- "{a} [as a|is what|takes up what] {part} of [{own}'s total|the total {scope}]"
margin: ["[{what}|{what}|how big was] [the|our|] [{kind} margin [in|for|at] {other}|{other} {kind} margin]"]
extreme:
- "[which|which|what] {noun} [had|has|saw|shows|recorded] the {highest} {x}"
- "[which|which|what] {noun} [had|has|saw|shows|recorded] the {highest} {x}"
- "which {noun} {past} the {most} {x}"
- "[which was the|{what} the] {best} {noun} [for|by] {x}"
- "[in which {noun}|in what {noun}|when] [[was|were] {x} [the|at its|] {highest}|did {x} {peak}]{if_time}"
- "[in which {noun}|when] [did {we} {verb} the {most} [on|for|in|] {x}|was the {most} {x} {past}]{if_time}"
- "who [had|has] the {highest} {x}{if_thing}"
- "[which {noun} [was|is] the {superlative}|{what} the {superlative} {noun}] {apart}"
- "[{highest}|{best}] {noun} {scope}"
runner-up: ["which {noun} [had|has] the second {highest} {x}"]
best few: ["which {size} {noun}s had the {highest} {x}", "{what} the {end} {size} {noun}s [by|for] {x}"]
over all: ["[over|across|for] [all|all the|the] {noun}s", "[over|across] the {size} {noun}s", "[over the whole period|for the [full|whole|] year]{if_months}", "overall", "", ""]
line: ["{what} the {word} {x} {over}", "{what} the {word} {x} {over}"]
line sum: ["how {much} did {acts} [in total|altogether|in all] {over}", "[add up|sum|sum of] {x} {over}", "[sum|total] of all {noun}s {scope}", "{x} for the [full|whole] year{if_months}"]
line mean: ["on average, how {much} did {acts} [per|each|a] {noun}{if_time}", "{what} the [average {x} per {noun}|average {noun}ly {x}|{noun}ly average [for|of] {x}]{if_time}"]
line extreme: ["{what} the {word} {x} [in any|in a single|of any] {noun}"]
stretch: ["{what} the {word} {x} {time}"]
line passes: ["[had|have|saw] {x} [of|] {bound}", "had {bound} {x}", "{past} {bound} [{m}|] {scope}"]
count cells: ["how many {noun}s {passes}", "[in|for] how many {noun}s [was|were] {x} {bound}"]
list cells: ["which {noun}s {passes}", "in which {noun}s was {x} {bound}"]
most grown: ["which {noun} [[grew|increased|rose|gained] the most|had the [biggest|largest] [increase|rise|gain]] {span}"]
fastest grown: ["which {noun} [grew [the|] fastest|had the highest [growth rate|percentage growth]] {span}"]
most fallen: ["which {noun} [[fell|dropped|declined] the most|had the [biggest|largest] [drop|decrease|decline]] {span}"]
count grown: ["how many {noun}s [grew|increased|went up|rose] {span}"]
count fallen: ["how many {noun}s [fell|declined|went down|decreased] {span}"]
each change: ["{what} the change [for each|by|per] {noun} {span}"]
count lines: ["how many {noun}s [are there|are listed|are in the table|do we have|do I track|does it cover]", "number of {noun}s"]
each: ["[{what}|list] [the|] {x} [for each|by|in each|for every] {noun}"]
best total: ["which {noun} [had|has] the {highest} {x} [overall|over the whole period|]"]
section sum: ["{what} the [total|combined|sum of] [{name}|all {name} items] {scope}"]
section mean: ["{what} the average [for|of|across] {name} {scope}"]
section argmax: ["which [{name} [item|line]|item under {name}] was the [highest|largest|biggest] {scope}"]

# Sentences, and questions about them
owner: [we, the company, the club, the school, the charity, the council, the team, the shop, the trust]
stated count: ["[{owner} {past}|there were|{owner} ended the year with|{owner} now has|{owner} operates with] {figure} {noun}{when}", "a total of {figure} {noun} were recorded{when}", "our goal is to keep {figure} {noun}"]
asked count: ["how many {noun} [were there|did {owner} {verb}|are there|does {owner} have]", "{what} the number of {noun}"]
stated amount: ["[the|our|average|] {noun} [was|reached|came to|stood at|rose to|is] {figure}{when}", "{owner} [reported|proposes|expects] {noun} of {figure}{when}"]
asked amount: ["[{what}|how much was|how high was] [the|our|] {noun}", "what {noun} [did {owner} have|is expected|was reported]"]
aside: ["", "", "", ", up from {number}", " across {number} {nouns}"]
stated name: ["[the|our] {kind} {noun} [is|was|remains|will be] {name}{when}", "{name} [is|was|became] [the|our] {kind} {noun}{when}"]
asked name: ["[what|which] [is|was] the {kind} {noun}", "which {noun} [is|was] [the|] {kind}"]
asked figure: ["[what was|what were|how much was] [the|] {subject} {time}"]
quotation: ["what [does the report say|is said|do they say] about {topic}"]
