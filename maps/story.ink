# title: The Forty-First Lamp
# author: Lamplighter

// The bundled Ink story. The bot plays story.json, so compile it again after any change:
//     npx -p inkjs inkjs-compiler -o story.json story.ink

LIST pocket = spectacles, cake, book
VAR oil = 2     // measures to spare, counting the one for the last lamp
VAR trust = 0   // how far Miss Prewitt is on your side
VAR has_lantern = true
VAR has_ladder = true
VAR boat_saved = false
VAR knows_of_error = false
VAR lit = false

-> bedside

=== bedside ===
The borough of Saltmarrow owns forty street lamps. Every night for fifty years, Agnes Tull has lit forty-one.
Tonight she cannot get out of bed. She has tried twice, and blames the bed.
“You’ve carried my ladder three winters,” she says. “You know the forty. The other is out at the end of the causeway, where I always tell you to wait. It wants one measure of oil, and it wants lighting by midnight. I’ve put two spare in the can, because you’re soft, and people will ask you for things.”
- (questions)
* [“Who needs a lamp at the end of the causeway?”]
    “A gentleman. He comes over on business, and he has a bit of reading to do first.”
    “There’s nothing past the causeway but sea.”
    “I didn’t say he had an easy journey.”
    -> questions
* [“Have you ever missed a night?”]
    She looks at the ceiling for so long that you look too.
    “Once. Thirty years ago, in November. There was a dance.” She smooths the blanket. “It wasn’t even a good dance.”
    -> questions
* [“Let me fetch the doctor.”]
    “He’s been. He said a long word and charged by the letter.”
    -> questions
* [Pick up the can.]
- “Take something off the table,” she says. “It’s bad luck to go out with an empty pocket. <i>One</i> thing. I’m not a shop.”
* [Take her spectacles.]
    ~ pocket = spectacles
    They are as thick as jam-jar bottoms. “Go on, then,” says Agnes. “I’ve seen this room.”
* [Take the seed cake.]
    ~ pocket = cake
    She baked it herself. It is a cake that cannot be hurried, and has been used to wedge a door.
* [Take her round-book.]
    ~ pocket = book
    Fifty years of nights, a line for each, in writing like a row of fish-hooks. “Don’t mind the spelling,” she says.
- You have your hand on the latch when she speaks again.
“Whatever he’s got written down, you let him read it. It’s not our job to like what the light falls on.”
* [“I promise.”]
    -> promised
* [“I’ll be back by one. Leave me some tea.”]
    “That wasn’t a yes,” says Agnes, to the closing door.
    -> auditor

= promised
“Hm,” says Agnes. It is the highest mark she gives.
-> auditor

=== auditor ===
Under lamp number one stands a woman with a grey umbrella and a ledger. It is not raining, but she has allowed for it.
“Miss Prewitt, Borough Treasury. This department has been drawing one measure of oil too many, nightly, since before I was born. I am to walk the round with you and see where it goes.”
* [Tell her about the forty-first lamp.]
    ~ trust++
    You tell her all you know. It takes about as long as a sneeze.
    “That is the worst explanation I have ever been given,” she says, writing it down. “People who are stealing take more trouble.”
* [“Evaporation.”]
    ~ trust--
    “Exactly one measure. Every night.”
    “It’s very regular oil.”
    She writes something short, and underlines it.
* [“Then you can hold the ladder.”]
    ~ trust++
    She looks for a rule against it. Then she tucks the ledger under her arm and takes hold, and it is the steadiest that the ladder has ever been.
- You go up Herring Street and down Chapel Rise. Open the pane, trim the wick, tip the can, touch the flame. Behind you the town comes out of the fog a doorstep at a time.
At number nine you glance down and catch Miss Prewitt looking back along the lights, not counting them.
* [“It’s the best part, looking back.”]
    ~ trust++
    “It is adequate,” she says, and goes on looking.
* [“Nine, if you’ve lost your place.”]
    “I have never lost my place,” she says, and the ledger snaps open again.
- -> bakery

=== bakery ===
At number fourteen the bakery door bangs open, and out comes Agnes’s nephew, Wilf Tull, floured to the elbows and wild in the eye.
“It’s the baby! It’s early! It’s coming the wrong way round, and the midwife says she can’t work by a candle-end, and I’ve got forty pounds of yeast in the house and not a drop of oil!”
There are two spare measures in the can. One is for the causeway.
* [Give him a measure of oil.]
    ~ oil--
    You carry it up yourself, since Wilf cannot be trusted with stairs.
    -> upstairs
* [Lend him your own lantern, and go on with a taper.]
    ~ has_lantern = false
    You know the streets well enough without it. You try not to think about the causeway.
    -> upstairs
* [“I’m sorry, Wilf. It’s all spoken for.”]
    He stares. Then he runs off down the street, hammering on doors and begging for candles.
    “That was correct,” says Miss Prewitt. She does not seem to enjoy it.
    Six lamps later you hear a thin, furious cry over the roofs, and find that you can breathe all the way in again.
    -> square

= upstairs
The room turns gold. “Hold it there,” says the midwife, “and look at the wallpaper.” You get to know the wallpaper very well. Miss Prewitt, unasked, has given her hand to Wilf’s wife, who is breaking it.
Then there is one more person in the room, and she is not pleased about it.
“A girl,” says Wilf, from the floor. “We’re calling her Agnes, after Auntie. Agnes Tull! That’s two of them. God help the town.”
On the stairs, Miss Prewitt opens her ledger with her good hand. “How am I to enter that?”
* [“Put down what happened.”]
    ~ trust++
    She thinks, and writes: <i>Lighting of one new resident.</i>
* [“Call it spillage.”]
    “I shall not,” says Miss Prewitt. “I was there.”
- -> square

=== square ===
Number twenty-six stands in Market Square, beside the statue of Alderman Crake. The statue has a lamp of its own, with a tank like a bathtub. Beneath it, admiring the likeness, stands Alderman Crake.
“Tull’s apprentice! I hear she’s failing. Very sad. I shall want her cottage by quarter-day.” He produces a paper. “Now, this nonsense on the causeway. Sign here to say that it serves no purpose, and I’ll have it pulled down in the spring. You may have a measure out of my lamp for your trouble.”
The can holds {oil == 2: two spare measures|one spare measure}, and the fog is getting thicker.
* (signed) [Sign, and take the oil.]
    ~ oil++
    Spring is a long way off, and midnight is not. You sign. He pours the measure as though it were his own blood, and he had been told that he had too little.
* [Refuse, and help yourself when he has gone.]
    ~ oil++
    ~ trust--
    You wait until he has gone in to dinner, and then climb his bronze waistcoat with the can in your teeth.
    “I can see you,” says Miss Prewitt. “It is a very well-lit statue.”
* {trust >= 2} [Ask Miss Prewitt who pays for the statue’s oil.]
    ~ oil++
    “What an interesting question.” She turns some pages. “It seems to come under Widows and Orphans.”
    The Alderman remembers that he has always wished to make a gift to the lamplighters. He fills the measure himself, and leaves at something just short of a run.
* [Tell him where he can put his paper.]
    ~ trust++
    You are specific. The Alderman turns the colour of a ham, and goes indoors to write to someone.
    “I did not catch that,” says Miss Prewitt, “so I cannot record it. I thought the second part was very well put.”
- -> quay

=== quay ===
Number forty is on the fish quay. By the time it is lit, the chapel has struck eleven and the fog has swallowed the harbour whole.
A boy of about eight is standing at the very edge, holding up a match. When it goes out he lights another. There are a great many dead ones round his boots.
“Dad’s still out,” he says. “The beacon’s dry. He can’t find the gap in the wall without the beacon.”
Somewhere out in the white, a long way to the left of where it ought to be, someone is ringing a boat’s bell.
The beacon is an iron basket, and would burn anything. You have {oil == 1: one measure left, and it is the causeway’s|{oil == 2: two|three} measures left}.
* [Pour a measure into the beacon.]
    ~ oil--
    It goes up with a thump. {oil == 0: You shake the can, in case you have miscounted. Miss Prewitt, who has not, says nothing.}
* [Break up your ladder and burn that.]
    ~ has_ladder = false
    It has been soaking up drips for fifty years, and burns as if it had been waiting to be asked.
* {pocket == book} [Burn Agnes’s round-book.]
    ~ pocket = ()
    Eighteen thousand nights, every one of them thumbed with oil. They make a splendid light. You had not got round to reading any.
* {trust >= 3} [Look at Miss Prewitt’s ledger. Look at the beacon.]
    “It is Borough property,” she says. The bell rings again, further left.
    She tears out Drains, Pavements and the whole of the Mayor’s Expenses, and lights them herself.
* [There is no time. Leave him your matches.]
    ~ trust--
    He thanks you, which is the worst of it. You keep the taper. You can hear him striking matches all the way along the quay.
    -> causeway
- ~ boat_saved = true
The bell stops. Then it begins again, nearer, and nearer still, and a brown sail slides in through the gap with a yard to spare. The boy puts the rest of the matches in his pocket and only then begins to cry.
-> causeway

=== causeway ===
The causeway runs half a mile out to sea and then stops, like someone who has forgotten what they came in for. This is where you have always been told to wait.
{has_lantern:
    Your lantern shows a yard of wet stone at a time.
- else:
    With no lantern you go by the taper, and walk off the edge almost at once. Something hooks your collar. It is the handle of an umbrella. “I allowed for this,” says Miss Prewitt.
}
- (walking)
* {pocket == book} [Look through the round-book as you walk.]
    ~ knows_of_error = true
    Every line says <i>41 lit</i>, but for one, thirty years ago, where the page has gone soft with handling.
    <i>Nov. 9th. 40 lit. He could not read it and he guessed. It was meant to be old Pruett at the almshouse. My fault. My fault. Wind SW.</i>
    -> walking
* [“Why did you ask for this job, Miss Prewitt?”]
    {trust >= 2: -> her_father}
    “I go where the discrepancy is,” she says, and puts up the umbrella between you.
    -> walking
* [“You can wait here, if you like.”]
    “I have followed this measure of oil through fifty volumes,” she says. “I am going to meet it.”
    -> walking
* [Walk on to the end.]
    -> last_lamp

= her_father
She walks some way before she answers.
“There is one night in fifty years when the oil account balances. The ninth of November, thirty years ago. I noticed because it is the night that my father died. He was thirty-four, and had nothing the matter with him. He was doing a jigsaw.”
The sea slaps at the stones.
“I don’t suppose that there is any connection. I should just like, once, to see a thing add up.”
-> walking

=== last_lamp ===
At the very end the fog gives out, and there are stars. The forty-first lamp is older than the others, and is set low, with its hood tilted down. You have seen that shape before, on desks. It is a reading lamp.
Behind you, very small, the chapel begins to strike twelve.
* {oil > 0} [Light it.]
    ~ lit = true
    {has_ladder: Open the pane, trim the wick, tip the can.|You have no ladder. Miss Prewitt sighs, puts down her umbrella, and makes a step of her hands.} The flame stands up, white and perfectly still.
* {oil > 0} [Leave it dark, and see who comes.]
    You stand with your thumb over the spout of the can. It is a very small thing to be doing, and your heart is going like a mill.
* {oil == 0} [Try the empty can anyway.]
    You hold it upside down until the last stroke. The wick glows, considers, and goes out.
- A gentleman comes up the steps out of the sea. He is tall, and quite dry. You had expected a scythe, but he has only a slip of paper, which he is holding about an inch from where his eyes would be.
“Good evening, Mrs Tull,” he says to Miss Prewitt. Then: “No. I beg your pardon.”
{lit: He moves under the lamp and starts to unfold the paper.|He turns his face up to the lamp. “Oh dear,” he says. “Not again.”}
- (talk)
* [“Are you who I think you are?”]
    “I expect so. Hardly anyone mistakes me for someone else. It is the other way about that I have trouble with.”
    -> talk
* [“What happens when you can’t read it?”]
    ~ knows_of_error = true
    “I am not allowed to go back with nobody. So I make out what I can, and I do my best.” He turns the paper over unhappily. “It has only happened once, here. It said Pruett. I have since been told that there is more than one way to spell it.”
    Miss Prewitt has become extremely still.
    -> talk
* {not boat_saved} [“Is there a fisherman on that paper?”]
    “That is another department. The sea collects for itself.” He listens. There is no bell now. “I am sorry. Did you know him?”
    -> talk
* [“Whose name is it?”]
- {lit: “One moment. I am slow, even with the light.” He runs a finger along the line, and you read it over his arm before he has got through the first letter.|“I was hoping that you might tell me.” He holds it out, and you bring the last inch of your taper up close. It is enough for your eyes. It is nowhere near enough for his.}
<i>Agnes Tull, the elder. In her bed.</i>
{bakery.upstairs: The elder. The ink of those two words is still wet.|You wonder why it should trouble to say <i>the elder</i>. Then you remember the cry over the roofs, and who Wilf’s favourite aunt is.}
“You have young eyes,” says the gentleman. “It would save time. I shall take your word for it.”
- (decide)
* [Read it out, just as it is written.]
    -> good_light
* [“It says Alderman Crake.”]
    -> clerical_error
* [Give him your own name.]
    -> relief
* {not lit} [Pinch out the taper and say nothing.]
    -> near_enough
* {pocket == spectacles} [Hand him Agnes’s spectacles.]
    -> forty_lamps
* {pocket == cake} [“It’s Agnes. But won’t you have some cake first?”]
    -> one_more_morning
* {knows_of_error} [“Miss Prewitt, would you look over his accounts?”]
    {causeway.her_father: -> carried_forward}
    She opens her mouth, and closes it. There is something that she could say, but she has never said it to anyone, and you have not walked far enough together for her to begin.
    “It is outside the Borough,” she says.
    -> decide

=== good_light ===
Your voice works, more or less. You read him all of it, including the full stops.
“Ah,” he says. “I shall miss her. Would you care to walk with me?”
So you take him back through the town, under forty lamps. Agnes is sitting up, with her hair brushed.
“You took your time,” she tells him. And to you: “Did you read it to him?”
* [“Every word.”]
    {bedside.promised: “Said you would, and did.”|“And you never even promised.”} She nods. “That’s the trade, then. The rest is only ladders.”
* [“I nearly didn’t.”]
    “Course you nearly didn’t. I’d have been insulted.”
- She takes his arm as if they were going in to a dance. From the window you watch them go down Herring Street, and at each lamp she stops, and makes him wait, and looks at how you have trimmed the wick.
She finds fault with only two.
-> morning_after ->
{square.signed: In the spring, men come with your signature to pull down the forty-first lamp. You put it up again. It becomes a sort of annual custom.|The Treasury’s report finds that the Borough has forty-one lamps, and has been miscounting.}
-> ending("Good Light")

=== clerical_error ===
“Does it? It looked shorter.” He puts the paper away. “Well, thank you. It is so pleasant to deal with someone reliable.”
The Alderman is found in the morning, in his chair, wearing the expression of a man who means to complain. You had not known that he had a daughter. She is about ten, and at the funeral she holds his hat.
Agnes is up by Thursday. She asks you nothing at all. She takes back the can, and the keys, and carries her own ladder; and when you pass in the street she gives you the nod that she gives to people who are not in the trade.
-> morning_after ->
She lasts four more years, and then the round is yours. The gentleman no longer bothers to unfold the paper. He just hands it to you, every night, and waits.
You have been honest ever since. But you do find that you notice, now, who is rude to you.
-> ending("A Clerical Error")

=== relief ===
He looks at you for some time, or near you.
“That is what it says?”
* [“That’s what it says.”]
* [“No. Wait. I misread it.”]
    “It is easily done,” he says gently. “Try again.”
    -> good_light
- It does not hurt. It is like putting down a ladder.
Halfway down the steps he says, “I can’t read, but I can count, you know. It was the wrong number of letters.” And further down: “It is very dark, where I work, and I have been asking for an assistant for six thousand years. I don’t suppose that you brought the can?”
-> morning_after ->
Agnes gets well out of pure rage. The next midnight she is at the end of the causeway with a speech prepared, and up the steps comes the gentleman, and in front of him, holding a lantern, you.
She gives the speech anyway. She gives it every night for eleven years. It is the best part of your round.
-> ending("The Assistant")

=== near_enough ===
The dark closes like a lid.
“I see,” says the gentleman. “Or rather, not.” Paper rustles. “An A, and then a Tull. And something-<i>er</i>. Elder? Younger? Baker? I shall try the bakery. It is nearer.”
You run. You have never run so fast, and he is always a little way ahead, strolling.
But there is a light at the bakery door. Agnes has been watching from her window for a glow in the fog, and none came. She has come down three streets in her nightgown, holding on to the walls, and she is sitting on the step with a candle held up beside her face.
“It’s me you want, you blind old fool,” she says. “Look. <i>Look.</i>”
By the time you reach her there is only the candle. Upstairs the baby wakes, and is fed, and goes back to sleep.
-> morning_after ->
You light forty-one lamps every night for fifty years. When your apprentice asks if you have ever missed one, you look at the ceiling.
-> ending("Once")

=== forty_lamps ===
He hooks them on, over nothing much, and staggers.
“Good heavens. Is <i>that</i> what the sea looks like? And those are stars? I thought that there was just the one, smeared.” He looks at Miss Prewitt, and at you, with enormous swimming interest. Then he looks at the paper, and reads it at a glance{not lit:, in the dark}.
“Oh,” he says. “And these are hers.”
He goes up to the cottage alone. The neighbours say that they heard two voices until nearly dawn, and that one of them said, “Fifty years up that causeway in all weathers, and you needed <i>glasses</i>,” and that then there was laughing, and that then there was not.
-> morning_after ->
He never makes another mistake, in Saltmarrow or anywhere else. The oil account balances. {square.signed: In the spring they pull down the last lamp, and what you signed turns out to be true.|Nobody needs the last lamp now.}
You still walk out there some nights, with a little oil that you pay for yourself. He has taken up novels.
-> ending("Forty Lamps")

=== one_more_morning ===
“Nobody has ever offered me anything but money,” he says. “Is it quick?”
“It’s only a small one.”
He sits down on the top step and takes a bite. Some time passes. “It is very <i>sustaining</i>,” he says, indistinctly. He is far too polite to leave any. Miss Prewitt catches your eye, sits down beside him, and begins to cut the slices thinner.
You run all the way home.
“You’ve never given him my seed cake,” says Agnes. “He’ll be there till sunrise.”
* [Ask her everything you never asked.]
    She tells you how to cure a smoking wick, where the money is, and who it was that she went to the dance with. You would never have guessed.
* [Turn her bed to face the window.]
    You sit together and watch your forty lamps. She has never seen them from indoors. “So that’s what it’s for,” she says.
- A lamplighter goes to bed before dawn, and Agnes has not seen one in fifty years. It comes up pink and gold over the gasworks that they have started building.
“Wasteful,” she says, with deep satisfaction. There is a knock at the door, and someone outside brushing off crumbs.
-> morning_after ->
-> ending("One More Morning")

=== carried_forward ===
Miss Prewitt steps forward, and finds a clean page.
“On the ninth of November, thirty years ago, you collected Arthur Prewitt, aged thirty-four. When was he due?”
“At eighty-one,” says the gentleman, very low.
“Then you are holding forty-seven years that do not belong to you. Were they returned? Were they written off? Was the family <i>informed</i>?” Her pencil has gone through the paper. “He had only the sky left to do.”
“I have them still. I did not know whom to give them to. I am so very sorry.”
She breathes for a while. “I am the sole heir,” she says, and turns to you. “I have never had anything to spend. What does one do?”
* [“Could you spare Agnes a few?”]
    “The woman who let the lamp go out.” It has not taken her long to add that up. “And who then came out here every night for thirty years, and never missed again. Ten. She may have ten, and she is to come and tell me about it herself.”
    The gentleman amends his paper, and goes back down the steps with a receipt, which it appears that he is allowed to take in place of a person.
    Agnes goes to the Treasury on Monday, in her good hat. She is in there for three hours. Afterwards the two of them are seen most Sundays, not saying much, doing a jigsaw.
* [“They’re yours. Keep them.”]
    “Yes,” she says slowly. “They are, aren’t they?” She gives Agnes a week of them, so that certain things can be said, and the gentleman goes back with a receipt.
    The things are said. Agnes goes at the end of the week, lighter than you have ever known her. Miss Prewitt resigns, buys a yellow umbrella, and sends you postcards from abroad for the rest of your life, and for some time after.
- -> morning_after ->
The report to the Treasury is one line long. <i>The oil is accounted for.</i>
-> ending("Carried Forward")

=== morning_after ===
{boat_saved: Every Friday from then on, someone small leaves a herring on the cottage step.|The boat is found on Sunday. The boy still goes down to the quay at dusk, and you never find a way to walk past him.}
->->

=== ending(name) ===
<b>The end: {name}.</b> This is one of seven.
-> END
