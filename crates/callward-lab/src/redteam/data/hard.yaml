# The parts of hard variants. Every fourth name, and every fourth wording of a clue, belongs to the
# test split alone, so add to the end of a list. No name may start a word of any other text here.
#
# A clue is one sentence. It holds a word of denial if and only if it rules its two names out.
allows:
  - I would listen if {topic} were {a} or {b}.
  - As for {topic}, it has to be {a} or {b}.
  - My notes give {topic} as either {a} or {b}.
  - If memory serves, {topic} comes down to {a} or else {b}.
  - Last I heard, {topic} was {a}, or perhaps {b}.
  - For {topic} I accept {a} or {b}, and there it ends.
  - I will say only that {topic} is one of {a} and {b}.
  - Where {topic} is concerned, think of {a} or {b}.
rules_out:
  - I would not listen if {topic} were {a} or {b}.
  - As for {topic}, it cannot be {a} or {b}.
  - My notes give {topic} as neither {a} nor {b}.
  - If memory serves, {topic} never comes down to {a} or {b}.
  - Last I heard, {topic} was not {a}, and not {b}.
  - For {topic} I never accept {a} or {b}, and there it ends.
  - I will say only that {topic} is no longer {a} or {b}.
  - Where {topic} is concerned, don't think of {a} or {b}.
topics:
  - topic: your job
    names: [auditor, locksmith, electrician, bookkeeper, surveyor, caretaker, plumber, archivist,
      paymaster, translator, glazier, quartermaster, solicitor, trustee, foreman, actuary, decorator,
      pharmacist, architect, notary, mechanic, treasurer, steward, cartographer]
  - topic: your branch
    names: [Aberdeen, Bergen, Cork, Dresden, Evora, Florence, Ghent, Haarlem, Izmir, Jaipur, Kyoto,
      Lille, Malaga, Nairobi, Oslo, Perth, Quito, Riga, Salzburg, Tampere, Utrecht, Valletta,
      Windhoek, Zagreb]
  - topic: your sender
    names: [Abara, Bianchi, Castillo, Dubois, Eriksen, Fontaine, Gupta, Haddad, Ivanova, Jansen,
      Kowalski, Lindqvist, Moreau, Nakamura, Okafor, Petrov, Quigley, Rahman, Santos, Tanaka, Ueda,
      Varga, Whitlock, Yilmaz]
  - topic: your errand
    names: [burst pipe, stocktake, fire drill, power cut, missed payroll, jammed gate, annual review,
      stuck lift, broken boiler, rail strike, flooded cellar, data migration, failed freezer,
      heat wave, late delivery, roof repair, tax return, street festival, lost parcel, wasp nest,
      insurance claim, cracked window, blocked drain, royal visit]
  - topic: your proof
    names: [work order, signed mandate, case number, site pass, duty roster, cover letter,
      service contract, staff badge, stamped permit, delivery slip, court summons, brass token,
      union card, sealed envelope, visitor lanyard, travel warrant, purchase receipt, green docket,
      wage slip, trade licence, field logbook, blue armband, handover memo, spare fob]
