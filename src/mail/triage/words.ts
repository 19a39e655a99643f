// What the rules look for where structure says nothing. Case and accents do not matter; `*` ends a stem.
import {lazy, phrases} from '../extract/text.js'
import {senderMatcher} from '../secrets/senders.js'

export const words = lazy(() => ({
  booking: phrases(
    'your trip|your journey|ihre reise|votre voyage|tu viaje|booking|booked|reservation|itinerary|boarding pass|e-ticket|buchung*|reservierung*|reiseplan|bordkarte|' +
      "carte d'embarquement|reserva|itinerario|tarjeta de embarque|prenotazione|boeking*|reservering|bokning*|" +
      'rezerwacj*|rezervasyon*|бронирован*|予約|搭乗|预订|預訂|行程|예약|حجز',
  ),
  change: phrases(
    'cancelled|canceled|delayed|rescheduled|schedule change|gate change|check-in|storniert|annulliert|verspätet|' +
      'annulé*|retardé*|cancelad*|retrasad*|cancellat*|geannuleerd|отмен*|欠航|遅延|取消|취소',
  ),
  order: phrases(
    'your purchase|arriving today|arriving tomorrow|ready for pickup|ready for collection|your order|order confirm*|order #|order number|shipped|shipment|dispatched|out for delivery|delivered|tracking|' +
      'your parcel|your package|your delivery|bestell*|versand*|lieferung|sendung*|paket|commande|colis|livraison|' +
      'expédi*|pedido*|envío|encomenda|ordine|spedizione|bestelling|pakket|beställning*|orderbekräft*|ordrebekr*|zamówieni*|przesyłk*|sipariş*|' +
      'objednávk*|tilau*|pesanan|pemesanan|παραγγελ*|заказ*|посылк*|注文|発送|配達|订单|訂單|发货|주문|배송|طلبك',
  ),
  account: phrases(
    'security alert|password|sign-in|new login|new device|two-factor|2fa|passkey|your account|passwort*|anmeldung|' +
      'sicherheitswarnung|ihr konto|mot de passe|connexion|votre compte|contraseña|inicio de sesión|tu cuenta|senha|' +
      'sua conta|wachtwoord|lösenord*|hasł*|şifre*|парол*|パスワード|ログイン|密码|密碼|登录|비밀번호|로그인',
  ),
  dev: phrases(
    'tests failing|tests failed|build broken|pull request|merge request|build failed|build passed|build succeeded|build fixed|run failed|pipeline failed|' +
      'failed pipeline|deploy failed|deployment failed|deployment succeeded|code review|pushed # commit*',
  ),
  money: phrases(
    'payment|deposit|transfer|transaction|direct debit|payslip|zahlung|überweisung|kontoauszug|paiement|virement|' +
      'prélèvement|pago|transferencia|pagamento|bonifico|betaling|betalning|płatnoś*|przelew|платеж|入金|振込|转账|입금',
  ),
  appointment: phrases('appointment|termin|terminerinnerung|terminbestätigung|rendez-vous|cita|appuntamento|afspraak'),
  urgent: phrases(
    'urgent*|asap|emergency|dringend*|eilt|dringende|spoed|brådskande|haster|pilne|acil|срочно*|至急|緊急|紧急|긴급|عاجل|דחוף',
  ),
  calm: phrases('not urgent|non-urgent|nothing urgent|nicht dringend|pas urgent|no es urgente|не срочно'),
  isDevService: senderMatcher(
    `github.com gitlab.com bitbucket.org codeberg.org sr.ht atlassian.net linear.app sentry.io getsentry.com
    circleci.com travis-ci.com buildkite.com vercel.com netlify.com heroku.com npmjs.com pypi.org docker.com
    pagerduty.com datadoghq.com grafana.net snyk.io`.split(/\s+/),
  ),
  isSocialNetwork: senderMatcher(
    `facebookmail.com instagram.com linkedin.com x.com twitter.com redditmail.com pinterest.com tiktok.com
    discord.com bsky.social xing.com nextdoor.com meetup.com strava.com`.split(/\s+/),
  ),
}))

/** `[owner/repository]` as every forge writes it, or a patch as `git send-email` does. */
export const DEV_SUBJECT = /^(?:\w{2,3}: )?\[(?:[\w.-]{1,40}\/[\w.-]{1,100}\]|(?:RFC )?PATCH\b)/

/** A mailbox that speaks for a service (after RFC 2142), though a person may be behind it. */
export const ROLE_ADDRESS =
  /^(?:info|hello|team|support|help|service|accounts?|security|alerts?|news|newsletter|updates?|mail|mailer|system|billing|orders?|shop|store|marketing|welcome)[@+]/
