/**
 * Words of other languages, under the English word that the rules know: Spanish, Portuguese, French, German, Italian,
 * Turkish, Indonesian and Russian without accents, then Chinese, Japanese and Korean.
 */
export const TRANSLATIONS: Record<string, string> = {
  get: `obtener obtiene obten obter obtem obtenir obtient recuperer recupere recupera recuperar abrufen ruft holen holt
    ottieni ottiene getir ambil получить получает получение 获取 獲取 取得 获得 得到 조회 가져`,
  list: `listar lista lister liste auflisten listet elenca listele список 列出 列举 罗列 一覧 목록`,
  read: "leer lee ler lire lit lesen liest leggi legge oku baca прочитать читает 读取 讀取 阅读 読み 읽",
  search: `buscar busca pesquisar pesquisa procurar rechercher recherche chercher cherche suchen sucht suche cerca
    consultar consulta cari найти поиск ищет 搜索 搜尋 查找 检索 查询 查詢 寻找 検索 검색`,
  show: `mostrar muestra mostra exibir afficher affiche anzeigen zeigt goster gosterir показать показывает 显示 顯示 展示 查看
    表示`,
  return: "devuelve retorna renvoie retourne liefert gibt restituisce возвращает 返回 提供 返す 返し 반환",
  check: `verificar verifica comprobar verifier prufen pruft проверить проверяет 检查 檢查 验证 校验 检测 确认 確認 検証 확인 巡检 扫描`,
  analyze: "analizar analiza analisar analisa analyser analysiert анализ 分析 解析 统计 确定 识别 预览 분석",
  calculate: "calcular calcula calculer calcule berechnen berechnet calcola рассчитать 计算 計算 估算 계산",
  convert: "convertir convierte converter 转换 轉換 翻译 提取 変換 변환",
  recommend: "recomendar recomienda 推荐 规划 추천",
  generate: "generar genera gerar gera generer genere generiert 生成",
  download: "descargar baixar telecharger herunterladen скачать 下载 导出 ダウンロード 다운로드",
  create: `crear crea criar cria creer cree erstellen erstellt anlegen olustur buat создать создает создание 创建 創建 新建 建立
    作成 생성`,
  add: `agregar agrega anadir anade adicionar adiciona ajouter ajoute hinzufugen aggiungi aggiunge ekle tambah добавить
    добавляет 添加 新增 插入 导入 追加 登録 추가 등록`,
  update: `actualizar actualiza atualizar atualiza modificar modifica editar edita modifier modifie aktualisieren
    aktualisiert andern andert bearbeiten aggiorna guncelle duzenle ayarla degistir ubah обновить обновляет изменить 更新
    修改 编辑 編輯 设置 設定 切换 重命名 移动 変更 編集 수정 업데이트 변경`,
  send: `enviar envia envoyer envoie senden sendet invia gonder kirim отправить отправляет 发送 發送 发布 推送 回复 提交 送信 投稿 전송
    발송`,
  save: "guardar guarda salvar salva enregistrer speichern speichert сохранить 保存 写入 上传 書き込 저장 업로드",
  restore: "restaurar restaurer wiederherstellen восстановить 恢复 还原 復元 복원",
  like: "点赞 收藏 取消点赞 取消收藏",
  deleted: "被删除 已删除 已取消",
  manage: "gestionar gestiona gerenciar gerencia gerer verwalten verwaltet управление 管理 관리",
  login: "登录 登入 ログイン 로그인",
  start: "iniciar inicia demarrer starten startet avvia 启动 啟動 起動 시작",
  stop: "detener parar arreter stoppen остановить 停止 暂停 关闭 중지",
  execute: `ejecutar ejecuta executar executa executer ausfuhren fuhrt esegui esegue calistir jalankan выполнить
    выполняет запустить запускает 执行 執行 运行 運行 実行 실행`,
  deploy: "desplegar deployer развернуть 部署 デプロイ 배포",
  delete: `eliminar elimina borrar borra excluir exclui apagar apaga deletar supprimer supprime effacer efface loschen
    loscht cancella sil hapus удалить удаляет удаление очистить 删除 刪除 清空 清除 销毁 削除 消去 삭제`,
  remove: "remover quitar retirer entfernen entfernt rimuovi kaldir 移除 제거",
  cancel: "cancelar cancela annuler annule stornieren annulla отменить 取消 撤销 撤单 终止 キャンセル 취소",
  pay: `pagar paga payer bezahlen bezahlt zahlen bayar оплатить 支付 付款 转账 轉帳 提现 送金 支払 決済 결제 송금 이체`,
  buy: "comprar acheter achete kaufen kauft acquista купить 购买 購買 买入 下单 購入 発注 구매 매수",
  sell: "vender vendre verkaufen verkauft продать 卖出 売却 매도",
  refund: "reembolsar reembolso rembourser erstatten возврат 退款 返金 환불",
  payment: "pago pagamento paiement zahlung платеж",
  order: "pedido bestellung заказ 订单 訂單 注文 주문",
  command: "comando befehl команду команды 命令 コマンド 명령",
  code: "codigo код 代码 代碼 脚本 コード スクリプト 코드",
  status: "estado statut статус 状态 狀態 状態 상태",
  info: "informacion informacoes информация 信息 資訊 详情 列表 情報 정보",
  all: "todos todas tous toutes alle tutti все 所有 全部 批量 すべて 모든",
  such: "等同于 类似 例如 比如",
  readonly: "只读 唯讀 読み取り専用",
  and: "und et и 并 和 及",
  or: "ou oder или 或 または 또는",
  not: "nao pas nicht sin sem sans ohne не 不会 不能 不支持 无需",
};
