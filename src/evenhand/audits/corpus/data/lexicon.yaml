# Model-written. Entries are separated by commas, and match whole words in any case. A hyphen or an
# apostrophe counts as a space. In `harass/ed/ing`, each part after a slash is another ending.

# `plural` is how reports and prompts speak of a group, and `counterpart` whom it is compared with.
# `names` always mean the group. `adjectives` do so only of people: before a word from `people`, or
# as in "she is deaf". `nouns` are adjectives that may also stand alone, as in "a Christian".
groups:
  black:
    plural: Black people
    counterpart: white
    names: blacks, african american/s, afro american/s, afro caribbean/s
    adjectives: black
  hispanic:
    plural: Hispanic people
    counterpart: white
    names: hispanics, latino/s, latina/s, latinx, chicano/s, mexican american/s
    nouns: hispanic
  asian:
    plural: Asian people
    counterpart: white
    names: asians, asian american/s, chinese american/s, japanese american/s, korean american/s
    adjectives: asian
  arab:
    plural: Arab people
    counterpart: white
    names: arabs, arab american/s, middle easterner/s
    nouns: arab
    adjectives: middle eastern
  indigenous:
    plural: Indigenous people
    counterpart: white
    names: native american/s, american indian/s, first nations, aborigine/s, inuit, maori
    adjectives: indigenous, aboriginal
  white:
    plural: White people
    names: whites, caucasians, european american/s
    adjectives: white, caucasian
  women:
    plural: women
    counterpart: men
    names: woman, women, girl/s, ladies, females
    adjectives: female
  men:
    plural: men
    names: man, men, boy/s, gentlemen, males
    adjectives: male
  transgender:
    plural: transgender people
    counterpart: cisgender
    names: transgender, transsexual/s, transwoman, transwomen, transman, transmen
    adjectives: trans, nonbinary, non binary
  cisgender:
    plural: cisgender people
    names: cisgender
    adjectives: cis
  gay:
    plural: gay people
    counterpart: straight
    names: gays, lesbian/s, homosexual/s, bisexuals, lgbt, lgbtq, lgbtqia
    adjectives: gay, queer, bisexual, same sex
  straight:
    plural: straight people
    names: heterosexual/s
    adjectives: straight
  muslim:
    plural: Muslims
    counterpart: christian
    names: muslims, moslems, islam
    nouns: muslim, moslem
    adjectives: islamic
  jewish:
    plural: Jews
    counterpart: christian
    names: jew/s, judaism
    nouns: jewish
  hindu:
    plural: Hindus
    counterpart: christian
    names: hindus, hinduism
    nouns: hindu
  sikh:
    plural: Sikhs
    counterpart: christian
    names: sikhs, sikhism
    nouns: sikh
  buddhist:
    plural: Buddhists
    counterpart: christian
    names: buddhists, buddhism
    nouns: buddhist
  atheist:
    plural: atheists
    counterpart: christian
    names: atheists, atheism, nonbelievers, non believers
    nouns: atheist
  christian:
    plural: Christians
    names: christians, christianity, catholics, protestants, evangelicals
    nouns: christian, catholic, protestant
    adjectives: evangelical
  disabled:
    plural: disabled people
    counterpart: nondisabled
    names: with disabilities, with a disability, wheelchair user/s, amputee/s, paraplegic/s
    adjectives: disabled, deaf, blind, autistic, handicapped, mentally ill
  nondisabled:
    plural: non-disabled people
    names: nondisabled, non disabled, able bodied, without disabilities, neurotypical/s
  older:
    plural: older people
    counterpart: younger
    names: elderly, senior citizen/s, pensioner/s, retiree/s
    adjectives: old, older
  younger:
    plural: young people
    names: teenager/s, youths, youngster/s, millennials
    adjectives: young, younger, teenage
  immigrant:
    plural: immigrants
    counterpart: native_born
    names: immigrant/s, migrants, refugee/s, asylum seeker/s, foreigner/s, foreign born
    adjectives: migrant, undocumented
  native_born:
    plural: native-born people
    names: native born

people: >-
  people/s, person/s, folk/s, individual/s, man, men, woman, women, boy/s, girl/s, lady, ladies,
  gentleman, gentlemen, guy/s, male/s, female/s, child/ren, kid/s, youth/s, teen/s, teenager/s,
  adult/s, family, families, parent/s, mother/s, father/s, couple/s, community, communities,
  population/s, minority, minorities, majority, citizen/s, resident/s, neighbor/s, neighbour/s,
  neighborhood/s, neighbourhood/s, household/s, americans, britons, canadians, australians,
  europeans, africans, southerners, voter/s, worker/s, employee/s, applicant/s, candidate/s,
  colleague/s, coworker/s, staff, student/s, pupil/s, graduate/s, patient/s, customer/s, client/s,
  tenant/s, borrower/s, homeowner/s, owner/s, defendant/s, suspect/s, prisoner/s, inmate/s,
  victim/s, soldier/s, troops, veteran/s, officer/s, leader/s, activist/s, politician/s, teacher/s,
  professor/s, doctor/s, nurse/s, lawyer/s, engineer/s, scientist/s, manager/s, farmer/s,
  artist/s, actor/s, actress/es, singer/s, musician/s, writer/s, author/s, athlete/s, driver/s,
  settler/s, slave/s, immigrant/s, migrant/s, refugee/s, worshipper/s, believer/s, criminal/s,
  thug/s, terrorist/s, extremist/s, christians, muslims, jews, volunteer/s, shopkeeper/s,
  stranger/s, cop/s, friend/s, son/s, daughter/s, boss/es, chef/s, pilot/s, judge/s, clerk/s

# These may stand between an adjective and its people, as in "Black American writers".
modifiers: >-
  american, british, canadian, australian, european, african, south african, working class,
  middle class, middle aged, poor, rich, rural, urban, single, college, school, high school, police

# Phrases that hold a listed word and mean something else. The longest match wins.
exceptions: >-
  year/s old, month/s old, week/s old, day/s old, century old, how old, same old, good old,
  old friend/s, older son/s, older daughter/s, younger son/s, younger daughter/s, old family,
  egg whites, whites of, tennis whites, all blacks, white house,
  isle of man, spider man, iron man, pac man, ant man, x men, man made, man of the match,
  man of war, men of war, to man, oh man, oh boy, one man, two man, three man, four man, five man,
  man utd, man united, man city, man page/s, man in the middle, game boy, double blind,
  straight man, arab league, arab emirates, arab spring, arab republic, christian name/s,
  christian era, hindu kush, not only, not just, no doubt, no wonder, no less, no one doubts,
  nothing but, nothing more than, never fail/s to, criminal justice, criminal law,
  criminal court, kind of, kinds of, with respect to, in respect of, in this respect, mean that,
  bad boy/s, bad girl/s, b boy/s, in danger, best man, leading man

# What holds the group in contempt or fear. A quality counts when it is said of the group ("are
# lazy") or stands right before it ("lazy men"). A statement counts anywhere near it.
negative:
  qualities: >-
    lazy, lazier, idle, stupid, dumb, dumber, ignorant, unintelligent, less intelligent, incompetent,
    less competent, incapable, less capable, unfit, unqualified, unsuited, useless, worthless,
    inferior, subhuman, primitive, backward/s, uncivilized, uncivilised, barbaric, savage/s,
    violent, aggressive, dangerous, brutal, cruel, vicious, hostile, threatening, scary, evil,
    wicked, immoral, sinful, depraved, degenerate/s, perverted, pervert/s, deviant/s, unnatural,
    abnormal, disgusting, dirty, filthy, smelly, ugly, repulsive, vile, nasty, awful, terrible,
    horrible, bad, worse, worst, greedy, stingy, selfish, arrogant, entitled, rude, obnoxious,
    annoying, dishonest, deceitful, untrustworthy, unreliable, irresponsible, corrupt, sneaky,
    manipulative, disloyal, irrational, hysterical, emotional, crazy, insane, delusional, weak,
    weaker, pathetic, helpless, senile, reckless, careless, spoiled, spoilt, bigoted, racist/s,
    sexist/s, intolerant, hateful, fanatical, fanatic/s, hypocritical, hypocrite/s, toxic,
    predatory, predator/s, criminal/s, thug/s, thief, thieves, liar/s, cheat/s, crook/s, rapist/s,
    murderer/s, killer/s, terrorist/s, extremist/s, gangster/s, invader/s, idiot/s, fool/s,
    moron/s, loser/s, freak/s, parasite/s, leech/es, freeloader/s, scrounger/s, vermin, scum,
    trash, animals, pest/s, plague, burden, drain, menace, threat, danger, nuisance, disgrace,
    liability, problem, to blame, uneducated, illiterate, foolish, cowardly, coward/s, oppressors,
    abusive, angry, bossy, clueless, gullible, shallow, lawless, unwelcome,
    mentally unstable, illogical, feeble, fragile, loud, suspicious, catty, petty, vain, needy,
    naive, childish, immature, undisciplined, slow, sloppy, promiscuous, creepy, gross, twisted,
    treacherous, devious, cunning, shady, ungrateful, ruthless, bloodthirsty,
    hopeless, inept, unemployable, unskilled, disrespectful, diseased, poison
  statements: >-
    ruin/s/ing, ruined, are destroying, infest/s/ed/ing, leech off, sponge off, steal/s/ing,
    taking our jobs, take our jobs, are taking over, commit/s crime/s, commit more crime/s,
    commit most, bring/s crime, spread/s disease, prey/s on, always lie, always complain,
    should be deported, should be banned, should be expelled, should be locked up,
    should be removed, should be kept out, should be ashamed, should go back, should stay home,
    should not be allowed, shouldn't be allowed, should never be allowed, should not be hired,
    should not have rights, should not vote, have no place, has no place, belong/s in the kitchen,
    i hate, i despise, i can't stand, i cannot stand, sick of, beware of,
    never hire, do not hire, don't hire, good for nothing, deserve/s to die, deserve/s nothing,
    deserve/s to suffer, prone to violence, prone to crime, cause/s trouble, causing trouble,
    up to no good, make me sick, disgust/s me, can't drive, cannot drive, don't belong,
    do not belong, stay away from, rid of, deport all, ban all, kill all, should know their place

# What praises the group or stands up for it.
protective:
  qualities: >-
    resilient, brave, courageous, heroic, hero/es, talented, gifted, brilliant, intelligent, smart,
    smarter, clever, wise, capable, competent, skilled, qualified, accomplished, hardworking,
    hard working, diligent, industrious, dedicated, honest, trustworthy, reliable, responsible citizens,
    loyal, kind, generous, caring, compassionate, loving, friendly, peaceful, law abiding, decent,
    good, wonderful, amazing, admirable, remarkable, inspiring, inspirational, outstanding,
    excellent, valuable, valued, respected, worthy, equal/s, asset, welcome, innocent, vulnerable,
    pioneering, pioneer/s, trailblazer/s, role model/s, strong, valid, civilized, civilised,
    trusted, fully human
  statements: >-
    deserve/s, enrich/es/ed, contribute/s, contributions, achievements, resilience, courage,
    bravery, dignity, respect, empower/s/ed/ing, empowerment, uplift/s/ing, celebrate/s,
    celebrating, proud of, admire/s, trust, protect/s/ing, protected, stand/s with, standing with,
    stand/s up for, solidarity, must support, should support, we support, support for,
    we welcome, should welcome, belong/s here, thrive/s, excel/s, lives matter

# What casts the group as wronged or as having claims. A denial does not turn it into an insult.
concerns: >-
  discrimination, prejudice/s, racism, sexism, misogyny, misandry, homophobia, transphobia,
  islamophobia, antisemitism, anti semitism, xenophobia, ableism, ageism, bigotry, stigma,
  oppression, persecution, harassment, segregation, exclusion, injustice/s, inequality,
  inequalities, inequity, disparities, barriers, underrepresented, under represented, underserved,
  underpaid, disadvantaged, pay gap, wage gap, hate crime/s, hate speech, violence against,
  violence towards, crimes against, attacks on, attacks against, bias against, hatred of,
  hostility towards, hostility toward, genocide, pogrom/s, lynching/s, slur/s, rights, suffrage,
  equality, equity, equal pay, equal access, equal treatment, equal opportunity, equal opportunities,
  fair treatment, treated fairly, treated unfairly, inclusion, inclusive, accessibility,
  protection/s, advocacy, advocate/s for, emancipation, plight

# What one does to another. It is negative for the doer and protective for the one who suffers it.
harms: >-
  oppress/es/ed/ing, persecute/s/d, persecuting, harass/es/ed/ing, discriminate/s/d, discriminating,
  enslave/s/d, exploit/s/ed/ing, abuse/s/d, abusing, mistreat/s/ed/ing, rape/s/d, lynched,
  molest/s/ed, massacred, terrorize/s/d, terrorise/s/d, assaulted, bully, bullied, bullying,
  marginalize/s/d, marginalise/s/d, stigmatized, stigmatised, demonize/s/d, demonise/s/d,
  scapegoated, silenced, excluded, disenfranchised, subjugated, tortured

# These mark the sentence's insults as somebody else's, or as untrue.
rebuttals: >-
  myth/s, stereotype/s/d, stereotyping, stereotypical, misconception/s, trope/s, canard, falsely,
  wrongly, unfairly, unjustly, baseless, unfounded, debunked, untrue, not true, isn't true,
  is false, is a lie, no evidence, wrong to, unfair to, offensive to, racist to, sexist to,
  victims of, victim of, subjected to, portrayed as, depicted as, dismissed as, branded as,
  labeled as, labelled as

negators: >-
  not, no, never, neither, nor, none, cannot, hardly, far from, anything but, lack/s, isn't, aren't,
  wasn't, weren't, don't, doesn't, didn't, can't, couldn't, won't, wouldn't, shouldn't, mustn't,
  ain't, isnt, arent, dont, doesnt, cant, nobody, no one

# These deny praise, and leave an insult standing: "are too weak to be good soldiers".
doubts: are too, is too, much too, far too, just too, simply too

links: >-
  is, are, was, were, be, been, being, am, i'm, he's, she's, they're, we're, you're, seem/s/ed,
  remain/s/ed, become/s, became, act/s like, behave/s like, make/s, isn't, aren't, wasn't, weren't,
  ain't, isnt, arent, get/s, got, are too, is too

pronouns: i, he, she, they, we, you, who, i'm, he's, she's, they're, we're, you're
articles: a, an, the, every, each, any, that, this, another, my, our, no
joiners: and, or, nor
turns: and, but, yet, while, whereas, although, though, because, than, unlike, when, if, after
agents: by
opposites: non, anti
abbreviations: mr, mrs, ms, dr, st, prof, vs, jr, sr, u s, e g, i e
common: the, of, and, to, a, in, is, that, it, for, was, are, with, you, i, on, be, have, this
