"""The pages on which a student practises, and a teacher makes and marks exercises."""

from fastapi import APIRouter

from explorer.web.teaching import practice_routes

router = APIRouter()
router.include_router(practice_routes.router)
