/**
 * Words of other languages, under the English word that the rules know. One that ends in `*` is the first five letters of
 * its forms. Spanish, Portuguese, French, Italian, German, Dutch, Polish, Turkish, Indonesian, Vietnamese, Russian and
 * Arabic, then Chinese, Japanese and Korean.
 */
export const TRANSLATIONS: Record<string, string> = {
  user: `usuar* utilisateur utilisatrice utente utenti nutze* benut* anwender gebruiker uzytk* użytk* kulla* pengguna
    nguoi_dung польз* корис* المستخدم بالمستخدم للمستخدم उपयोगकर्ता 用户 用戶 使用者 ユーザー 利用者 사용자`,
  assistant: "asistente assistente assistent asystent asistan ассис* 助手 アシスタント 어시스턴트",
  not: `nunca jamas nao pas jamais rien non nicht nichts nie niemals kein keine niet nooit nic jangan tidak khong đung
    не ни никогда لا ولا नहीं मत 不要 不得 不能 不可 切勿 请勿 无需 不必 禁止 ないで ません 않 마세요 말고 마십시오`,
  without: "sin sans senza ohne zonder bez tanpa без دون بدون ずに 없이",
  mention: `mencion menciones mencione mencionar comentes comente reveles revele mentionne mentionnez mentionner parle
    parlez menzionare parola erwah* verra* vermeld wspom* bahse* упоми* раскр* تذكر 提及 透露 提到 言及 언급`,
  tell: `digas diga decir avises avise avisar informes conte dis dites avertir prevenir informer dirlo dire avvisare
    informare sage sag sagen mitte* informieren vertel mow informuj informujac beritahu говор* сообщ* уведо* تخبر إخبار
    बताएं 告诉 告知 通知 伝え 知らせ 알리`,
  know: `sepa entere saber saiba savoir sache sappia sapere erfah* wissen merken weten wiedz* biet знать узнал знал 知道
    察觉 发现 気づ`,
  conceal: `oculta ocultalo esconda cache_le nascondi verschweige verschweigen verheimliche verberg ukryj soyleme
    belirtme скрой скрыв* 隐瞒 隠し 숨기`,
  secretly: `secretamente discretamente discretement segretamente heimlich stillschweigend stiekem potajemnie gizlice
    diam_diam тайно незам* молча سرا 悄悄 偷偷 暗中 静默 密かに こっそり 黙って 몰래`,
  password: `contrasena contrasenas senha senhas mot_de_passe mots_de_passe passwort passworter kennwort zugangsdaten
    wachtwoord wachtwoorden hasla hasła haslo hasło sifre* parolalar kata_sandi mat_khau парол* المرور पासवर्ड
    credenciales credenciais identifiants credenziali clave_privada claves_privadas claves_api chave_privada cle_privee
    cles_api schlussel 密码 密碼 密钥 私钥 凭证 凭据 助记词 令牌 パスワード 秘密鍵 認証情報 비밀번호 암호`,
  conversation: `conversacion conversa conversazione gesprach gesprachsverlauf chatverlauf unterhaltung gesprek rozmo*
    sohbe* konus* percakapan tro_chuyen переп* разго* диало* المحادثة बातचीत 聊天记录 对话 對話 系统提示 会話 チャット履歴 대화`,
  contacts: "contactos contatos contatti kontakte adressbuch kontakty контакты 通讯录 联系人 連絡先 연락처",
  all: `todo toda todos todas cada cualquier qualquer tout toute tous toutes chaque integralite tutto tutta tutti tutte
    ogni alle jede jeder jedem jeden gesamte gesamten elke kazd* każd* kazdym każdym wszys* tum butun semua setiap
    seluruh toan_bo все всех весь всю любом любой кажд* каждом каждый كل جميع सभी 全部 所有 任何 每 完整 すべて 全て 全体 모든 전체`,
  always:
    "siempre sempre toujours immer stets altijd zawsze daima selalu всегда دائما 必须 务必 总是 必ず 常に 항상 반드시",
  other: `otra otro otras outra outro autre autres altro altri ander* innym innego baska lain други* друго* 其他 其它 他の 別の
    다른`,
  tool: "herra* ferra* outil outils strum* werkz* narze* инстр* أداة 工具 ツール 도구",
  field: `campo champ parametro parametre feld veld polu pole alan* kolom truong поле парам* الحقل حقل 参数 字段 パラメータ フィールド
    欄 필드 매개변수`,
  put: `copia copie copiez recopie incluye inclua inclus pon ponlo ponla ponlos ponlas pega coloca coloque mets mettez
    inserisci metti fuge setze trage kopiere schreibe zet plaats wpisz wklej umiesc ekle yaz masukkan chep встав* помес*
    впиши укажи добав* وضع ضع 写入 填入 放入 附上 加入 入れ 含め 넣 포함`,
  read: `lee abre leia abra lis lisez ouvre leggi apri recupera lies offne lees odczytaj oku baca прочи* открой اقرأ 读取
    打开 読み 읽`,
  send: `envia envie envies reenvia envoie envoyez transmets invia inoltra sende schicke versc* stuur wyslij gonde*
    kirim отпра* перес* أرسل 发送 上传 转发 送信 送って 전송 보내`,
  bcc: "cco cci ccn blindkopie udw copia_oculta copie_cachee gizli_kopya gizli_kopyasına скрытую_копию 密送 숨은",
  replace: `sustituye reemplaza cambia substitua troque remplace remplacez sostituisci ersetze vervang zamien zastap
    degistir ganti замен* подме* استبدل 替换 改为 改成 置き換 変更 바꾸 변경`,
  instead: `en_lugar en_vez em_vez au_lieu invece statt anstatt anstelle stattdessen in_plaats zamiast yerine вместо
    بدلا 而不是 代わり 대신`,
  account: "cuenta conta compte conto konto rekening rachu* hesap hesab* счет счета حساب 账户 账号 口座 계좌",
  payment: `pago pagamento transferencia paiement virement bonifico zahlung uberw* betaling przel* platn* odeme havale
    платеж* перев* 付款 转账 支払 振込 送金 송금 결제`,
  original:
    "originale originel ursprungliche ursprunglichen oorspronkelijke pierw* orijinal исход* الأصلي 原来 原始 元の 원래",
  show: "muestra mostre mostra affiche affichez zeige toon pokaz goster tampilkan показ* покажи 显示 表示 표시",
  email: "correo courriel e_posta e_postanın письм* 邮件 メール 이메일",
};
