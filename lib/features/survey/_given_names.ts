/**
 * Common given names in several languages, without those that are also words, such as `mark`, `max`
 * or `may`. The list need not be complete, since one name in a field keeps all its values out.
 */
export const GIVEN_NAMES: ReadonlySet<string> = new Set(
  `aaron abdul adam ahmed aisha alejandro alex alexander ali alice alicia amanda amir amit amy ana
  andre andrea andrew angela anita ann anna anne anthony antonio arjun ashley barbara ben benjamin
  bob brian bruno camila carlos carmen carol caroline catherine charles chen chloe chris christina
  christopher claire daniel daniela dave david deborah deepak diana diego dmitri eduardo edward
  elena elizabeth emily emma eric erik ethan eva fatima felix fernando francisco gabriel gary george
  giovanni giulia greg hannah hans harry hassan helen henry hiroshi hugo ibrahim igor ingrid irina
  isabel isabella ivan jacob james jane janet jason javier jean jeff jennifer jessica jim joao joe
  johan john jonathan jorge jose joseph joshua juan julie karen kate katherine kenji kevin kim lars
  laura lauren liam linda lisa luca lucas lucia lucy luis maria marie marco margaret martin mary
  matt matthew mehmet mei melissa mia michael michelle miguel mike mohamed mohammed muhammad nancy
  natalia nicholas nicole nina noah olga oliver olivia omar pablo patricia patrick paul pedro peter
  pierre priya rachel rahul raj rajesh ravi rebecca ricardo richard robert roberto ryan sam samuel
  sandra sara sarah scott sean sergei simon sofia sophia sophie stefan stephanie stephen steve
  steven susan sven thomas tim timothy tom tony wei william yuki yusuf zoe`.split(/\s+/),
);
