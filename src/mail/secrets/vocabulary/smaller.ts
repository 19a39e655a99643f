// Languages of which only the words that matter most are known: what a password and a code are called.
import type {Language} from './concepts.js'

export const SMALLER: Record<string, Language> = {
  'fy lb nds fo se br gd kw gv': {
    password: `*wachtwurd*, *passwuert*, *passwoort*, *loyniorð*, beassansát*, čoavddasát*, ger-tremen, ger tremen,
      facal-faire, fhacal-faire, ger-kuzh, fockle follit, focal faire, fhocal faire`,
    code: 'koade*, kodur, koden, còd, chòd',
  },
  'oc ia an ast co sc fur rm ht la': {
    password: `senhal, mot de pas, contrasign*, contraseny*, parolla d'intesa, crae de intrada, peraule d'ordin,
      pled-clav, modpas, mo de pas`,
    code: 'còdi, còdigu, còdighe, kòd',
  },
  'ku tk tt ba tg ug bo': {
    password: 'şîfre*, borînpeyv*, pêborîn*, açar söz*, серсүз*, серһүҙ*, калимаи убур, ئىم نومۇر, གསང་ཚིག',
  },
  'mi sm haw mg jv su ceb tl': {
    password: `kupuhipa, kupu huna, kupu whakahipa, upu faataga, ʻōlelo huna, tenimiafina, teny miafina, tembung sandhi,
      kecap akses, kecap sandi, hudyat`,
    code: 'waehere, kaody, kodigo',
  },
  'rw sn ig xh st om ti wo lg kab': {
    password: `ijambobanga, ijambo ry'ibanga, ijambo banga, pasiwedhi, okwuntughe, okwuntụghe, igama lokugqitha,
      phasewete, jecha icciitii, jecha darbii, መሕለፊ ቃል, baatujàll, baatu jàll, ekigambo ky'ekyama, awal uffir`,
    code: 'koodu, khoutu, ikhowudi, koodii, tangalt',
  },
}
